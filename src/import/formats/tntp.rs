//! TNTP's road networks: metadata such as `<NUMBER OF NODES> 24`, the columns' names after a `~`,
//! and then a one-way link on each line, which ends with `;`. The nodes below the first through
//! node are zones.

use crate::error::Result;
use crate::import::collector::Collector;
use crate::import::head::{bad_line, lines_of, tokens, whole};
use crate::text::Column;
use crate::text::header::names_weights;
use crate::text::lines::Lines;

/// The columns of a file that names none.
const COLUMNS: &str =
    "init_node term_node capacity length free_flow_time b power speed toll link_type";

pub(super) fn is_declared(head: &[u8]) -> bool {
    let mut metadata = lines_of(head)
        .filter(|line| !line.starts_with(b"~"))
        .take_while(|line| line.starts_with(b"<"));
    metadata.any(|line| line.to_ascii_uppercase().starts_with(b"<NUMBER OF "))
}

pub(super) fn read(lines: &mut Lines, out: &mut Collector) -> Result<()> {
    let (mut comment, mut declared_links) = (Vec::new(), None);
    lines.each(|text, line| match text.trim_ascii() {
        [] => Ok(()),
        [b'~', words @ ..] => {
            // A link that is struck out names nothing.
            if tokens(words).next().and_then(whole).is_none() {
                comment = words.into();
            }
            Ok(())
        }
        [b'<', metadata @ ..] => {
            let mut parts = metadata.splitn(2, |&byte| byte == b'>');
            let name = parts.next().unwrap_or_default().to_ascii_uppercase();
            match (&*name, parts.next().and_then(|value| whole(tokens(value).next()?))) {
                (b"NUMBER OF NODES", Some(count)) => out.declare([count, 0], line)?,
                (b"NUMBER OF LINKS", Some(count)) => declared_links = Some((line, count)),
                (b"FIRST THRU NODE", Some(first)) => out.first_through = first,
                _ => {}
            }
            Ok(())
        }
        link => {
            if out.roles.names.is_empty() {
                name_columns(&comment, link, out)?;
            }
            let width = out.roles.names.len();
            let cells = readings(link).into_iter().find(|cells| cells.len() == width);
            let end = |side: usize| whole(cells.as_ref()?.get(out.roles.ends[side])?);
            let (Some(from), Some(to), Some(cells)) = (end(0), end(1), &cells) else {
                return bad_line(text, "a link: two nodes, and a value for each other column");
            };
            let ends = out.numbered([from, to], line)?;
            out.add(ends, out.is_two_way(false), line, |place| cells.get(place).unwrap_or(&&[][..]))
        }
    })?;
    // Nodes and links are declared on lines of their own.
    let states = out.declared.map_or(u64::MAX, |(_, [states, _])| states);
    out.declared = declared_links.map(|(line, links)| (line, [states, links]));
    let is_cost = |place: usize| place > 1;
    out.roles.describe("column", 0..out.roles.names.len(), is_cost, &mut out.notes);
    Ok(())
}

/// The cells of `line` between any blanks, and between tabs, where one may be blank or have spaces.
fn readings(line: &[u8]) -> [Vec<&[u8]>; 2] {
    let line = line.trim_ascii();
    let line = line.strip_suffix(b";").unwrap_or(line);
    let tabbed = line.strip_suffix(b"\t").unwrap_or(line).split(|&byte| byte == b'\t');
    [tokens(line).collect(), tabbed.map(<[u8]>::trim_ascii).collect()]
}

/// Takes the names from `comment` if they fit the `first` link, and otherwise the usual ones.
fn name_columns(comment: &[u8], first: &[u8], out: &mut Collector) -> Result<()> {
    let widths = readings(first).map(|cells| cells.len());
    let [words, mut tabbed] = readings(comment);
    tabbed.retain(|name| !name.is_empty());
    let own =
        [tabbed, words].into_iter().find(|names| names.len() > 1 && widths.contains(&names.len()));
    let usual = COLUMNS.split(' ').chain(std::iter::repeat("")).take(widths[0].max(widths[1]));
    let names: Vec<String> = match own {
        Some(names) => names.into_iter().map(|name| String::from_utf8_lossy(name).into()).collect(),
        None => usual.map(String::from).collect(),
    };
    let chosen = out.options.columns.as_ref().map(|choice| &choice.0[..2]);
    let ends = chosen.unwrap_or(&[Column::Place(0), Column::Place(1)]);
    out.roles.ends = ends.iter().map(|end| end.resolve(&names)).collect::<Result<_>>()?;
    out.roles.own = (0..names.len()).filter(|&at| names_weights(names[at].as_bytes())).collect();
    out.roles.names = names;
    out.roles.choose(out.options, &mut out.notes)
}
