//! Users' own puzzles, from files and from the library.

use hoptable::{Engine, Error, Generator, Graph, Table};

use crate::support::Scratch;

#[test]
fn words_are_folded_in_the_list_and_in_queries() {
    let scratch = Scratch::empty();
    scratch.write("list", "Кот\nкит\nКИТ\nко\u{301}д\nлес\nCafe\u{301}\nsafé\nstraße\n");
    scratch.ends("hoptable generate --words list --all-words --length 3 -o three", 0, "3 states");
    assert_eq!(scratch.ok("echo 'КОТ Кит' | hopq three --show path"), "кот кит\n");
    assert_eq!(scratch.ok("hopq three кот лес"), "Impossible\n");
    scratch.ok("hoptable generate --words list --all-words -o all");
    assert_eq!(scratch.ok("hopq all CAFÉ 'SAFE\u{301}' --show path"), "café safé\n");
    scratch.ends("hoptable generate --words list --length 9 -o x", 2, "from 3 to 6");
    scratch.ends(
        "printf 'one\\ntwo words' | hoptable generate --words - -o x",
        2,
        "line 2: `two words`",
    );
    scratch.ends(
        "printf 'caf\\xe9' | hoptable generate --words - -o x",
        2,
        "save the file as UTF-8",
    );
}

#[test]
fn an_undirected_edges_reverse_takes_its_lines_place() {
    let scratch = Scratch::empty();
    scratch.write("list", "c a\na b\nb d\nc d\n");
    scratch.ok("hoptable generate --edges list -o one && hoptable generate --edges list --undirected -o both");
    assert_eq!(
        scratch.ok("hopq one a d --show path; hopq one d a; hopq both a d --show path"),
        "a b d\nImpossible\na c d\n"
    );
}

#[test]
fn options_that_do_not_go_together_are_refused() {
    let scratch = Scratch::empty();
    scratch.write("list", "a b\n");
    for arguments in [
        "--edges list",
        "dslr --edges list -o t",
        "dslr primes -o t",
        "-o t",
        "dslr --undirected",
        "--edges list --length 3 -o t",
        "primes-8",
    ] {
        scratch.ends(&format!("hoptable generate {arguments}"), 2, "error");
    }
    assert_eq!(scratch.list(""), ["list"]);
}

#[test]
fn too_many_states_are_refused_with_the_size() {
    let scratch = Scratch::empty();
    let generate = "paste - - | hoptable generate --edges - --directed -o t";
    let expected =
        "300,000 states, and the limit for cells is 262,144; they would take at least 90.0 GB";
    scratch.ends(&format!("seq 300000 | {generate} --layout cells"), 2, expected);
    scratch.ends(&format!("seq -f %.0f 1 1e12 | {generate}"), 2, "16,777,216");
    let error = Graph::explore(0u64, |n| [("next", n + 1)]).unwrap_err();
    assert!(matches!(error, Error::BadInput(_)) && error.to_string().contains("the limit of"));
}

#[test]
fn the_library_builds_saves_and_reads_a_puzzle() {
    let turn = |word: &String| {
        [
            ("rotate", format!("{}{}", &word[1..], &word[..1])),
            ("swap", format!("{}{}{}", &word[1..2], &word[..1], &word[2..])),
        ]
    };
    let graph = Graph::explore(String::from("abcd"), turn).unwrap();
    let scratch = Scratch::empty();
    let generator = Generator::new().engine(Engine::Lanes);
    generator.save(&graph, scratch.path("t")).unwrap();
    assert!(generator.save(&graph, scratch.path("t")).is_err());
    generator.replace(true).save(&graph, scratch.path("t")).unwrap();
    assert_eq!(scratch.ok("hopq t abcd acdb --show moves"), "swap rotate\n");

    let table = Table::open(scratch.path("t")).unwrap();
    let source = table.state("abcd").unwrap();
    assert_eq!((table.states().len(), table.label(source).unwrap()), (24, "abcd".into()));
    let pairs: Vec<_> = table.states().flat_map(|a| table.states().map(move |b| (a, b))).collect();
    let mut routes = Vec::new();
    table.routes(&pairs, |route| routes.push(route.map(|route| route.states().collect()))).unwrap();
    assert_eq!(routes, pairs.iter().map(|&(a, b)| table.path(a, b).unwrap()).collect::<Vec<_>>());
}

#[test]
fn the_library_gives_typed_errors() {
    let primes = Table::open(format!("{}/data/primes-4.hop", crate::support::ROOT)).unwrap();
    let one = Graph::explore(7, |_| None::<(&str, u8)>).unwrap();
    let small = Table::from_bytes(Generator::new().build(&one).unwrap()).unwrap();
    let (seven, far) = (small.state(7).unwrap(), primes.state("9973").unwrap());
    assert!(matches!(primes.state(1034), Err(Error::UnknownState { .. })));
    assert!(matches!(primes.moves(far, far), Err(Error::NoMoveNames)));
    assert!(matches!(small.distance(seven, far), Err(Error::ForeignState)));
    assert!(matches!(small.routes(&[(far, seven)], |_| ()), Err(Error::ForeignState)));
    assert!(matches!(Table::open("absent.hop"), Err(Error::Missing { .. })));
    assert!(matches!(Graph::explore(0, |_| [("a\nb", 0)]), Err(Error::BadInput(_))));
    let alike = Graph::explore("é", |_| [("decompose", "e\u{301}")]).unwrap_err();
    assert!(alike.to_string().contains("two states display as"));
}
