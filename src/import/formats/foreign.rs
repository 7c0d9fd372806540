//! Refuses by name the formats that are not read, so that their bytes never become labels.

use hashbrown::HashSet;
use memchr::memmem;

use super::xml;
use crate::error::{Error, Result};
use crate::import::head::{Head, is_any, is_shape, lines_of, tokens};
use crate::text::number;

const SAVE_AS: &str = "save it as GraphML, GML or CSV";
const LIST_EDGES: &str = "list its edges as rows of `from,to,length`";

fn refusal(format: &str, way_out: &str) -> Error {
    Error::bad(format!("this is {format}, which is not read; {way_out}"))
}

fn by_duckdb(reader: &str) -> String {
    format!(
        "if it is a table of edges, `python -c \"import duckdb; duckdb.{reader}('FILE')\
         .write_csv('graph.csv')\"` writes one that is"
    )
}

pub(super) fn other_json() -> Error {
    refusal("JSON with no list of edges or links", &by_duckdb("read_json"))
}

pub(in crate::import) fn refuse_binary(head: &[u8]) -> Result<()> {
    let has = |part: &str| memmem::find(head, part.as_bytes()).is_some();
    let packed = |format, command| refusal(format, &format!("`{command}` prints what is in it"));
    let workbook = || refusal("a workbook (xlsx, xls or ods)", "save its sheet as CSV");
    Err(match head {
        [b'P', b'K', 3, 4, ..]
            if has("xl/w") || has("[Content_Types].xml") || has("opendocument.spreadsheet") =>
        {
            workbook()
        }
        [0xd0, 0xcf, 0x11, 0xe0, ..] => workbook(),
        [b'P', b'K', 3, 4, ..] | [b'P', b'K', 5, 6, ..] => {
            packed("a zip archive", "unzip -p FILE MEMBER")
        }
        [b'P', b'A', b'R', b'1', ..] if head.contains(&0) => {
            refusal("Parquet", &by_duckdb("read_parquet"))
        }
        [b'B', b'Z', b'h', _, b'1', b'A', b'Y', ..] => packed("bzip2", "bzip2 -dc FILE"),
        [0xfd, b'7', b'z', b'X', b'Z', ..] => packed("xz", "xz -dc FILE"),
        [0x28, 0xb5, 0x2f, 0xfd, ..] => packed("zstd", "zstd -dc FILE"),
        _ if head.get(257..262) == Some(b"ustar") && head.contains(&0) => {
            packed("a tar archive", "tar -xOf FILE MEMBER")
        }
        _ => return Ok(()),
    })
}

/// Refuses a format that a file's first words declare.
pub(in crate::import) fn refuse_textual(head: &[u8]) -> Result<()> {
    let rows: Vec<_> = lines_of(after_comments(head)).take(12).collect();
    let words: Vec<_> = rows.iter().take(3).flat_map(|line| tokens(line)).take(8).collect();
    let Some(&first) = words.first() else { return Ok(()) };
    let marks: Vec<_> = words.iter().copied().flatten().copied().take(3).collect();
    // Labels may be JSON themselves, with a tab between two.
    let is_json = !rows[0].contains(&b'\t')
        && matches!(
            marks[..],
            [b'[', b'"', ..] | [b'[', b'{' | b'[', b'"' | b'0'..=b'9'] | [b'{', b'"', ..]
        );
    // networkx ends each edge with a dictionary, such as `{}` or `{'weight': 2}`.
    let opens_block = |word: &&[u8]| {
        word.ends_with(b"{")
            || word.contains(&b'{') && !word.contains(&b'}') && !word.contains(&b'\'')
    };
    let up_to = |text: &[u8], ends: &[u8]| {
        text.split(|byte| ends.contains(byte)).next().unwrap_or_default().trim_ascii().to_vec()
    };
    let has_key =
        |keys| rows.iter().any(|row| row.contains(&b':') && is_any(up_to(row, b":"), keys));
    Err(
        if xml::opens(head, "network") && (xml::opens(head, "nodes") || xml::opens(head, "links")) {
            refusal("a MATSim network", LIST_EDGES)
        } else if is_any(first, "<?xml <!doctype <html <html>") {
            refusal("XML or HTML", "if it is a web page, download the data that it links to")
        } else if is_any(up_to(first, b"{"), "graph digraph strict")
            && words.iter().any(opens_block)
        {
            refusal("Graphviz's DOT", SAVE_AS)
        } else if is_any(up_to(first, b">"), "nodedef edgedef") && first.contains(&b'>') {
            refusal("GDF", SAVE_AS)
        } else if matches!(words[..], [b"type", _, b"height", _, b"width", ..]) {
            refusal("a grid map", "list each pair of neighbouring cells as a row")
        } else if has_key("dimension") && has_key("name type edge_weight_type") {
            refusal("TSPLIB", LIST_EDGES)
        } else if is_any(up_to(first, b","), "dl") && is_ucinet(&words[1..], &rows) {
            refusal("UCINET's DL", SAVE_AS)
        } else if is_shape(rows[0]) {
            refusal("WKT", LIST_EDGES)
        } else if is_json {
            other_json()
        } else {
            return Ok(());
        },
    )
}

/// Whether the `words` after `DL` give a size, as in `n=5`, or one of `rows` opens the data.
fn is_ucinet(words: &[&[u8]], rows: &[&[u8]]) -> bool {
    let start = words.concat().to_ascii_lowercase();
    ["n=", "nr=", "nm=", "format="].iter().any(|key| start.starts_with(key.as_bytes()))
        || rows.iter().any(|row| is_any(row, "data: labels:"))
}

/// `head` from its first byte that is in no comment, of a script's kind or of C's.
fn after_comments(mut head: &[u8]) -> &[u8] {
    loop {
        head = head.trim_ascii_start();
        let end = match head {
            [b'/', b'*', ..] => memmem::find(head, b"*/").map(|at| at + 2),
            [b'#' | b'%', ..] | [b'/', b'/', ..] => memchr::memchr2(b'\n', b'\r', head),
            _ => return head,
        };
        head = &head[end.unwrap_or(head.len())..];
    }
}

/// Refuses the formats that declare nothing, and are known by their name or by what their `#`
/// lines do.
pub(super) fn refuse_by_shape(head: &Head) -> Result<()> {
    let has_hash = head.bytes.contains(&b'#');
    let rows: Vec<Vec<_>> = (head.lines().take_while(|_| has_hash))
        .map(|line| tokens(line).collect())
        .filter(|row: &Vec<_>| !row.is_empty())
        .collect();
    if is_tgf(&rows) || head.extension == "tgf" && !head.is_whole {
        Err(refusal("TGF", SAVE_AS))
    } else if is_lgl(&rows, head.extension == "lgl") {
        Err(refusal("LGL", SAVE_AS))
    } else {
        Ok(())
    }
}

/// TGF lists nodes with their labels, then a lone `#`, and then edges between those nodes.
fn is_tgf(rows: &[Vec<&[u8]>]) -> bool {
    let Some(hash) = rows.iter().position(|row| row[..] == [b"#"]) else { return false };
    let (nodes, edges) = (&rows[..hash], &rows[hash + 1..]);
    let ids: HashSet<_> = nodes.iter().map(|row| row[0]).collect();
    let is_edge = |row: &Vec<&[u8]>| row.len() > 1 && ids.contains(row[0]) && ids.contains(row[1]);
    ids.len() == nodes.len()
        && !nodes.iter().all(|row| is_edge(row) && row[0] != row[1])
        && !edges.is_empty()
        && edges.iter().all(is_edge)
}

/// LGL has `# source`, and below it a target on each line, perhaps with a weight.
fn is_lgl(rows: &[Vec<&[u8]>], is_named_so: bool) -> bool {
    let (mut sources, mut targets) = (HashSet::new(), HashSet::new());
    for row in rows {
        match row[..] {
            [b"#", source] => sources.insert(source),
            _ if sources.is_empty() => return false,
            [target] => targets.insert(target),
            [target, weight] if number::decimal(weight).is_some() => targets.insert(target),
            _ => return false,
        };
    }
    !sources.is_empty() && (is_named_so || sources.len() > 1 && !sources.is_disjoint(&targets))
}
