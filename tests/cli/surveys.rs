//! `info`, `verify` and `plot`.

use serde_json::{Value, json};

use crate::support::Scratch;

fn info(scratch: &Scratch, table: &str) -> Value {
    serde_json::from_str(&scratch.ok(&format!("hoptable info {table} --json"))).unwrap()
}

#[test]
fn histograms_are_the_known_ones() {
    let known: [(&str, &[u64]); 4] = [
        ("primes-3", &[143, 1034, 3706, 7834, 6842, 888, 2]),
        ("primes-4", &[1061, 8214, 39664, 147672, 366778, 443334, 117206, 1784, 8]),
        (
            "dslr-3",
            &[1000, 3977, 11349, 33349, 85145, 183210, 291373, 268966, 106092, 14526, 966, 47],
        ),
        (
            "dslr-4",
            &[
                10000, 39886, 124422, 379453, 1090456, 2927746, 7219841, 15608961, 26457661,
                28629137, 14689798, 2663536, 154583, 4423, 97,
            ],
        ),
    ];
    let scratch = Scratch::empty();
    for (puzzle, histogram) in known {
        let searched = info(&scratch, puzzle);
        assert!(!scratch.path(&format!("tables/{puzzle}.hop")).exists());
        scratch.ok(&format!("hoptable generate {puzzle}"));
        let (mut facts, diameter) = (info(&scratch, puzzle), histogram.len() - 1);
        for name in ["path", "file_bytes", "cell_bytes", "format_version", "layout"] {
            assert_ne!(facts[name].take(), Value::Null);
        }
        assert_eq!(facts, searched);
        let found = ["states", "diameter", "unreachable", "histogram"].map(|name| &facts[name]);
        assert_eq!(json!(found), json!([histogram[0], diameter, 0, histogram]));
        let pair = &facts["farthest_pair"];
        assert_eq!(
            scratch.ok(&format!("hopq {puzzle} {} {} --show distance", pair[0], pair[1])),
            format!("{diameter}\n")
        );
    }
}

#[test]
fn info_describes_a_one_way_chain_in_either_width() {
    let scratch = Scratch::empty();
    for (states, cell_bytes) in [(20, 1), (200, 1), (400, 2)] {
        scratch.ok(&format!(
            "paste <(seq {}) <(seq 2 {states}) | hoptable generate --edges - --directed -o t --force",
            states - 1
        ));
        let facts = info(&scratch, "t");
        let found =
            ["cell_bytes", "unreachable", "farthest_pair", "histogram"].map(|name| &facts[name]);
        assert_eq!(
            json!(found),
            json!([
                cell_bytes,
                states * (states - 1) / 2,
                [1, states],
                (1..=states).rev().collect::<Vec<_>>()
            ])
        );
        assert!(
            (facts["mean_distance"].as_f64().unwrap() - f64::from(states + 1) / 3.0).abs() < 1e-9
        );
    }
    let text = scratch.ok("hoptable info t");
    assert!(
        text.contains("79,800 pairs") && text.contains("390-399") && text.contains('█'),
        "{text}"
    );
}

/// Both farthest pairs, `a d` and `b c`, come first in one order and last in the other.
const FORKS: &str = "a x\nx d\nb y\ny c\n";

#[test]
fn info_counts_the_pairs_that_are_held() {
    let scratch = Scratch::empty();
    scratch.write("edges", FORKS);
    let names = ["coverage", "roots", "histogram", "unreachable", "farthest_pair"];
    let found = |subject| json!(names.map(|name| info(&scratch, subject)[name].clone()));
    assert_eq!(found("--edges edges"), json!(["whole", null, [6, 4, 2], 24, ["a", "d"]]));
    assert_eq!(scratch.list(""), ["edges"]);
    for (kind, roots) in [("sources", ["a", "b"]), ("targets", ["c", "d"])] {
        let list = roots.join(",");
        scratch.ok(&format!("hoptable generate --edges edges --{kind} {list} -o t --force"));
        assert_eq!(found("t"), json!([kind, roots, [2, 2, 2], 6, ["a", "d"]]));
        assert!(scratch.ok("hoptable info t").contains(&format!("{kind:17}{}", roots.join(", "))));
    }
}

#[test]
fn info_gives_weighted_distances_in_the_files_units() {
    let scratch = Scratch::empty();
    scratch.write("edges", "a b 0.25\nb c 12.5\na c 20\n");
    scratch.ok("hoptable generate --edges edges --weighted -o t");
    let mut bins = [0; 128];
    (bins[0], bins[2], bins[125], bins[127]) = (3, 1, 1, 1);
    for subject in ["t", "--edges edges --weighted"] {
        let facts = info(&scratch, subject);
        let names =
            ["diameter", "mean_distance", "farthest_pair", "bin_width", "decimals", "histogram"];
        assert_eq!(
            json!(names.map(|name| &facts[name])),
            json!([12.75, 8.5, ["a", "c"], 0.1, 2, &bins[..]])
        );
        let text = scratch.ok(&format!("hoptable info {subject}"));
        assert!(text.contains(" 12.75\n") && text.contains("12.5 to <13.0      2"), "{text}");
    }
    assert!(scratch.ok("hoptable verify t --deep").contains("distance and first move is right"));
}

#[test]
fn info_names_the_layout_the_zones_and_the_second_costs() {
    let scratch = Scratch::empty();
    scratch.write("edges", "from,to,minutes,km\na,z,1,1\nz,b,1,1\na,b,9,1\n");
    let graph = "--edges edges --weight minutes --along km --no-through z";
    scratch
        .ok(&format!("for t in cells hubs; do hoptable generate {graph} --layout $t -o $t; done"));
    for (subject, layout) in
        [("cells", json!("cells")), ("hubs", json!("hubs")), (graph, Value::Null)]
    {
        let facts = info(&scratch, subject);
        let found = ["layout", "zones", "second_costs", "diameter"].map(|name| &facts[name]);
        assert_eq!(json!(found), json!([layout, ["z"], ["km"], 9]));
        let text = scratch.ok(&format!("hoptable info {subject}"));
        assert!(text.contains("second costs     km\nzones            z\n"), "{text}");
    }
}

#[test]
fn hub_lists_of_too_many_pairs_are_described_and_drawn_but_not_read_through() {
    let scratch = Scratch::empty();
    scratch.ok("seq 270000 | sed 's/^/0 /' | hoptable generate --edges - --undirected -o t");
    let facts = info(&scratch, "t");
    assert_eq!(
        json!([facts["layout"], facts["states"], facts["histogram"]]),
        json!(["hubs", 270001, null])
    );
    assert!(scratch.ok("hoptable info t").contains("not counted"));
    for command in ["verify t --deep", "export t --format matrix -o x", "cases t -n 1 --hardest"] {
        scratch.ends(&format!("hoptable {command}"), 2, "72,900,540,001 pairs, and the limit");
    }
    let few = "hoptable export t --format csv --sources 7 --targets 9 -o - | tail -n 1";
    assert_eq!(scratch.ok(few), "7,9,2,0\n");
    scratch.ok("hoptable plot t -o t.png");
}

#[test]
fn no_label_or_path_can_act_on_the_terminal() {
    let (scratch, name) = (Scratch::empty(), "t\u{202e}\u{9b}");
    scratch.write("edges", "a\u{202e}b c\n");
    scratch.ok(&format!("hoptable generate --edges edges --sources a\u{202e}b -o {name}"));
    // The plot is refused, with a message that names the table.
    let plot = format!("plot -o {name}");
    for (command, status) in
        [("info", 0), ("info --json", 0), ("verify", 0), ("verify --deep", 0), (&plot, 2)]
    {
        let outcome = scratch.run(&format!("hoptable {command} {name} 2>&1"));
        assert_eq!(outcome.status, Some(status), "{command}: {}", outcome.out);
        assert!(outcome.out.contains("202e") && outcome.out.contains("9b"), "{}", outcome.out);
        assert!(!outcome.out.contains(['\u{202e}', '\u{9b}']), "{command}");
    }
    let facts = info(&scratch, name);
    assert_eq!(json!([facts["path"], facts["roots"]]), json!([name, ["a\u{202e}b"]]));
}

#[test]
fn a_plot_gives_each_kind_of_pair_its_colour_and_place() {
    let [near, far] = [0.0, 1.0].map(|place| colorous::VIRIDIS.eval_continuous(place).as_array());
    let (scratch, none) = (Scratch::empty(), [205; 3]);
    for (roots, corners) in [
        ("", [near, far, none, near]),
        ("--sources 本", [none, near, none, near]),
        ("--targets 本", [far, far, near, near]),
        ("--weighted", [near, far, none, near]),
        ("--weighted --targets 本", [far, far, near, near]),
    ] {
        let edge = if roots.contains("weighted") { "日 本 0.25" } else { "日 本" };
        scratch.ok(&format!("echo {edge} | hoptable generate --edges - {roots} -o t --force"));
        scratch.ok("hoptable plot t -o t.png --force");
        let mut reader =
            png::Decoder::new(std::io::Cursor::new(scratch.read("t.png"))).read_info().unwrap();
        let mut pixels = vec![0; reader.output_buffer_size().unwrap()];
        let width = reader.next_frame(&mut pixels).unwrap().width as usize;
        let colour = |(x, y): (usize, usize)| pixels.as_chunks::<3>().0[y * width + x];
        assert_eq!([(250, 250), (650, 250), (250, 650), (650, 650)].map(colour), corners);
    }
}

#[test]
fn a_table_of_one_state_works_everywhere() {
    let scratch = Scratch::empty();
    scratch.ok("echo a | hoptable generate --words - -o t && hoptable plot t -o t.png && hoptable verify t --deep");
    assert_eq!(info(&scratch, "t")["mean_distance"], Value::Null);
    assert_eq!(scratch.ok("hoptable cases t -n 1 --hardest | hopq t"), "0\n");
}
