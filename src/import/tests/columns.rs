//! Which columns are the ends, the weight and the direction, and that no row is lost.

use proptest::prelude::*;

use super::{are_refused, column, columns, have_moves, moves_of, plain, read, weight, weighted};
use crate::Table;
use crate::import::LabelType;
use crate::query::{Answerer, Format};
use crate::testing::{bytes_of, input, seeded};
use crate::text::spell::Syntax;

#[test]
fn the_ends_are_named_or_are_the_two_columns_that_are_left() {
    let list = plain().ignore_weights(true);
    let cases = [
        ("start_time,end_time,start_stop,end_stop\n900,910,a,b\n", "a>b", ""),
        ("start,end,from_stop,to_stop\n08:00,08:10,a,b\n", "a>b", ""),
        ("from,to,zone1,zone2\na,b,1,2\n", "a>b", ""),
        ("key,v,u\n0,1,2\n", "2>1", ""),
        ("cost,here,move,there\n5,a,up,b\n", "a>b:up", ""),
        (",here,there,oneway\n0,a,b,yes\n", "a>b", ""),
        ("line,destination_port,source_port\nx,b,a\n", "a>b", ""),
        ("target_gene,source_protein\n2,1\n", "1>2", ""),
        ("valid_from,valid_to,node1,node2\n2020,2021,a,b\n", "a>b", ""),
        ("weight,here,there\n2,a,b\n", "a>b", ""),
        ("here,there,oneway\na,b,no\n", "a>b b>a", "header on line 1"),
        ("here,there,Type\na,b,Undirected\n", "a>b b>a", "header on line 1"),
        ("V1,V2,V3\n7,8,9\n", "7>8", ""),
        ("08:00,08:10\n", "08:00>08:10", ""),
        ("1 2 5\n2 3 7\n", "1>2 2>3", "left column `3`"),
    ];
    have_moves(&list, &cases);
    let refused = [
        ("0 10 11 5.5\n1 11 12 2.5\n", "`columns=S,T`"),
        ("LINK,A,B,lanes\n0,1,2,2\n1,2,3,2\n2,3,1,4\n", "`columns=S,T`"),
        ("line,here,there\nred,hub,a\nred,hub,b\n", "`columns=S,T`"),
        ("id,left,right\n1,7,8\n2,8,9\n", "`columns=left,right`"),
        ("town,neighbour,km\nx,y,5\ny,z,6\n", "`columns=town,neighbour`"),
        ("ada pp ben\nben pd ada\n", "`columns=1,3`"),
        ("2020-01-19,5,20,1\n", "`columns=S,T`"),
        ("start,end,u,v\n900,910,a,b\n", "more than one source"),
        ("id,length\n1,5\n", "does not say"),
        ("start,end,who\n2020-01-01,2020-02-01,a\n", "does not say"),
        ("node,link_id,km\n1,2,3\n2,1,4\n", "`columns=S,T`"),
        ("a b red\nb c\nc d blue\n", "pass `columns=1,2`"),
        ("x1,y1,x2,y2\n0,0,0,1\n", "does not say"),
        ("from_x,from_y,to_x,to_y\n0,0,0,1\n", "does not say"),
        (&("1 2\n1 3\n".repeat(99) + "1 2 1 4\n"), "line 199: `1 2 1 4` has more fields"),
    ];
    are_refused(&list, &refused);
    are_refused(&weight("4"), &[("0 10 11 5.5\n", "`columns=S,T`")]);
    let rooms = "hall,start,north\ngoal,hall,east\nstart,goal,west\n";
    have_moves(
        &columns("1,2,3"),
        &[(rooms, "goal>hall:east hall>start:north start>goal:west", "")],
    );
}

#[test]
fn edges_with_almost_no_way_back_need_their_direction_said() {
    let chain = |edges: u32| String::from_iter((0..edges).map(|at| format!("{at},{}\n", at + 1)));
    let is_read = |text: String| read(&plain(), &text).is_ok();
    assert!(is_read(chain(9)) && !is_read(chain(10)));
    assert!(is_read(chain(9).repeat(3) + "4,4\n"));
    assert!(is_read(chain(99) + "1,0\n") && !is_read(chain(100) + "1,0\n"));
    assert!(is_read(format!("# Directed graph\n{}", chain(10))));
    assert!(is_read(format!("from,to,move\n{}", chain(10).replace('\n', ",up\n"))));
    are_refused(&plain().adjacency(true), &[(&chain(10), "`undirected`")]);
    let both = format!("from,to,cost\n{}", chain(10).replace('\n', ",5\n"));
    are_refused(&plain(), &[(&both, "`weighted`"), (&both, "`undirected`")]);
}

#[test]
fn a_chosen_column_gives_the_direction_or_the_cost_of_the_way_back() {
    let coded = "from,to,DIR_CODE\na,b,B\nb,c,FT\nd,c,TF\nd,e,\n";
    let flagged = "from,to,twoWay\na,b,true\nb,c,false\n";
    let costs = "from,to,car,car_reverse\na,b,4,6\nb,c,5,-1\nc,d,,2\nd,e,1,inf\n";
    let links = "a_node,b_node,direction,time_ab,time_ba\n1,2,0,4,6\n2,3,1,5,9\n";
    let asked = [
        (coded, "`direction=DIR_CODE`"),
        (flagged, "`direction=twoWay`"),
        (costs, "`reverse-weight=car_reverse` `weight=car`"),
    ];
    are_refused(&plain(), &asked);
    are_refused(&plain(), &[("from,to,direction\na,b,north\n", "direction; pass `directed`")]);
    are_refused(&weight("time_ab"), &[(links, "`reverse-weight=time_ba` `direction=direction`")]);
    have_moves(
        &plain().direction(column("3")),
        &[(coded, "a>b b>a b>c c>d d>e e>d", ""), (flagged, "a>b b>a b>c", "")],
    );
    have_moves(&plain().direction(column("3")), &[("a b 0\nb c 1\n", "a>b b>a b>c", "")]);
    have_moves(&plain().directed(true), &[(flagged, "a>b b>c", "")]);
    have_moves(
        &weight("car").reverse_weight(column("4")),
        &[(costs, "a>b=4 b>a=6 b>c=5 d>c=2 d>e=1", "")],
    );
    let both = weight("time_ab").reverse_weight(column("time_ba")).direction(column("direction"));
    have_moves(&both, &[(links, "1>2=4 2>1=6 2>3=5", "")]);
    are_refused(
        &plain().direction(column("3")),
        &[("from,to,d\na,b,1\nb,c,2\n", "line 3: `2` is no direction")],
    );
}

#[test]
fn whatever_speaks_of_a_way_back_is_asked_about() {
    let costs = |names: &str| format!("from,to,{names}\na,b,-1,4\nb,c,2,NA\n");
    for (there, back) in [("FT_Min", "TF_Min"), ("ABTime", "BATime"), ("time", "time_back")] {
        let file = costs(&format!("{there},{back}"));
        are_refused(&weight(there), &[(&file, &format!("pass `reverse-weight={back}`"))]);
        let list = plain().reverse_weight(column(back));
        have_moves(&list.clone().weight(column(there)), &[(&file, "b>a=4 b>c=2", "")]);
        have_moves(&list.ignore_weights(true), &[(&file, "b>a b>c", "")]);
    }
    let other_unit = "from,to,km,time,reverse_time\na,b,9,3,4\n";
    are_refused(&weight("km"), &[(other_unit, "direction; pass `directed`")]);
    let refused = [
        ("from,to,kind\na,b,undirected\n", "pass `direction=kind`"),
        ("from,to,symmetric\na,b,1\n", "pass `direction=symmetric`"),
        ("from,to,oneway\na,b,reversible\n", "pass `directed`"),
        ("from,to,cost,reverse_cost,oneway\na,b,1,1,yes\n", "one way by `oneway`, but"),
        ("from,to,cost,reverse_cost\na,b,1,shut\n", "line 2: `shut` is not a cost"),
        ("# an undirected graph\n1 2\n", "line 1: this comment may give the direction"),
        ("Source,Target,timeset\na,b,\"<[1, 2]>\"\n", "`ignore-times`"),
    ];
    are_refused(&plain(), &refused);
    let cases = [
        ("# an undirected graph\n1 2\n2 1\n", "1>2 2>1", ""),
        (r#"{"links": [{"source": 1, "target": 2, "oneway": false}]}"#, "1>2 2>1", ""),
    ];
    have_moves(&plain(), &cases);
}

#[test]
fn a_way_back_is_added_unless_the_file_lists_every_one() {
    let listed = "from,to,oneway,s\na,b,False,10\nb,a,False,30\nb,c,True,5\n";
    let cases = [
        (listed, "a>b=10 b>a=30 b>c=5", ""),
        (&format!("{listed}c,d,False,2\n"), "a>b=10 b>a=10 b>c=5 c>d=2 d>c=2", ""),
    ];
    have_moves(&weight("s"), &cases);
}

#[test]
fn second_costs_come_from_any_format_that_has_columns() {
    let files = [
        ("from,to,w,km\n1,2,1,2.5\n", "km"),
        ("1 2 {'km': 2.5, 'weight': 1}\n", "km"),
        ("% asym posweighted\n1 2 1 2.5\n", "4"),
        ("<NUMBER OF NODES> 2\n~ from to length km ;\n1 2 1 2.5 ;\n", "km"),
        ("*Vertices 2\n*Arcs\n1 2 1 km 2.5\n", "km"),
        ("graph [ node [ id 1 ] node [ id 2 ] edge [ source 1 target 2 value 1 km 2.5 ] ]", "km"),
    ];
    for (file, name) in files {
        let graph = read(&weighted().undirected(true).along(column(name)), file).unwrap().graph;
        let costs = &graph.moves.second_costs[0];
        assert_eq!((costs.decimals, &costs.units[..]), (1, &[25, 25][..]), "{file}");
    }
    are_refused(
        &plain().along(column("km")),
        &[("from,to,km\na,b,1\nb,c,\n", "line 3: this edge has no `km`")],
    );
}

#[test]
fn rows_may_declare_their_direction() {
    let cases = [
        ("Source,Target,Type\na,b,undirected\nb,c,Directed\n", "a>b b>a b>c", "partly directed"),
        ("source,target,type\na,b,friend\n", "a>b", "left column `type`"),
        ("from,to,directed\na,b,FALSE\nb,c,1\nc,d,\n", "a>b b>a b>c c>d", "`directed`; partly"),
        ("source,target,cost,reverse_cost\n1,2,1,1\n2,3,-1,1\n3,4,-1,-1\n", "1>2 2>1 3>2", ""),
        ("# Undirected graph: x\n# Nodes: 2 Edges: 1\n1\t2\n", "1>2 2>1", "; undirected"),
        ("from,to,oneway\na,b,no\nb,c,yes\nd,c,-1\n", "a>b b>a b>c c>d", ""),
        ("from_stop_id,to_stop_id,is_bidirectional\na,b,1\nb,c,0\n", "a>b b>a b>c", ""),
        ("id,a_node,b_node,direction\n1,10,11,0\n2,12,11,-1\n", "10>11 11>10 11>12", ""),
        ("from,to,highway,way_id,director\na,b,primary,7,x\n", "a>b", ""),
    ];
    have_moves(&plain(), &cases);
    let refused = [
        ("Source,Target,Type\na,b,Both\nb,c,Directed\n", "line 2: `Both` is no direction"),
        ("# Directed graph: x\n# Nodes: 2 Edges: 3\n1\t2\n", "line 2: this declares 3 edges"),
        ("from,to,directed\na,b,0\nb,c,2\n", "line 3: `2` is no direction"),
        ("source,target,cost,reverse_cost\n1,2,1,4\n", "line 2: `4` is a weight"),
    ];
    are_refused(&plain(), &refused);
}

#[test]
fn weights_come_from_a_column_or_a_dictionary() {
    let routing = "source,target,km,cost,reverse_cost\na,b,9,1.5,4\nc,b,7,-1,2\n";
    let moves = "a>b=1.5 b>c=2";
    let cases = [
        ("a b 1.5\nb c 2\n", moves, "`3`"),
        ("from;to;km;Cost\na;b;9;1,5\nb;c;9;2,000\n", moves, "`Cost`"),
        (
            "a b {'old': {'weight': 9}, 'note': \"it's 'weight': 7\", 'weight': np.float64(1.5)}\nb c {'weight': 2}\n",
            moves,
            "`weight`",
        ),
        ("a\tb\t1.500\nb\tc\t2.000\n", moves, ""),
        ("# Undirected graph\na b 1.5\n", "a>b=1.5 b>a=1.5", ""),
        (routing, "a>b=1.5 b>a=4 b>c=2", "`cost`"),
    ];
    have_moves(&weighted(), &cases);
    let cases = [
        (routing, "a>b=9 b>a=9 b>c=7", "`km`"),
        ("a b {'km': 1.5, 'weight': 9}\nb c {'km': 2}\n", moves, ""),
        ("# from,to,km\na,b,1.5\nb,c,2\n", moves, ""),
        ("km,here,there\n1.5,a,b\n2,b,c\n", moves, ""),
    ];
    have_moves(&weight("km"), &cases);
    have_moves(
        &columns("1,2").weight(column("4")),
        &[("a b 9 1.5\nb c 9 2\n", moves, "left column `3`")],
    );
    let refused = [
        ("a b 1\nb c\n", "line 2: this edge has no weight"),
        ("3 2\n1 2 5\n2 3 7\n", "line 1: this is shorter than the rows below"),
        ("a b 1\nb c fast\n", "line 2: "),
        ("a b {'weight': 1}\nb c {}\n", "line 2: this edge has no weight"),
        ("a;b;1,500\n", "line 1: `1,500` could stand for"),
        ("from,to,km\na,b,1\n", "no weights of its own"),
        ("from,to,cost,length\na,b,1,2\n", "`cost`, `length`"),
        ("a b 1 2\n", "`columns=S,T`"),
        ("from;to;cost\na;b;1.200\nb;c;350\n", "line 2: `1.200` could stand for"),
        ("a\tb\t1.200\nb\tc\t350\n", "line 1: `1.200` could stand for"),
    ];
    are_refused(&weighted(), &refused);
    are_refused(&weight("km"), &[("from,to,miles\na,b,1\n", "no column is named `km`")]);
    are_refused(&weight("to"), &[("from,to\na,1\n", "chosen twice")]);
    let report =
        read(&plain(), "id,from,to,lanes,minutes\n1,a,b,2,5\n").unwrap().report.to_string();
    assert!(
        report.ends_with("`minutes` has numbers; pass `weight=minutes` to use them"),
        "{report}"
    );
}

const LABELS: &str = "(##?|~~~|```|%|//|sep=|source|target|\\{'|[ab12 ,;|\"'#=@()}-]){1,4}";

proptest! {
    #![proptest_config(seeded(150))]

    #[test]
    fn our_own_csv_reads_back_whatever_the_labels(
        labels in prop::collection::vec(LABELS, 2..6),
        edges in prop::collection::vec(any::<[prop::sample::Index; 2]>(), 1..9),
    ) {
        let labels: Vec<_> = labels.iter().map(|label| label.trim()).filter(|label| !label.is_empty()).collect();
        prop_assume!(!labels.is_empty());
        let mut builder = crate::graph::GraphBuilder::new().text_labels(true);
        let mut queries = Vec::from("source,target,note\n");
        for [source, target] in edges.iter().map(|ends| ends.map(|end| *end.get(&labels))) {
            builder.add_edge(source, target).unwrap();
            for label in [source, target] {
                Syntax::Csv.text(&mut queries, label);
                queries.push(b',');
            }
            queries.push(b'\n');
        }
        let graph = builder.build().unwrap();
        let table = Table::from_bytes(bytes_of(&graph)).unwrap();
        let answer = |queries: &[u8]| {
            let mut csv = Vec::new();
            Answerer::new(&table).format(Format::Csv).stream(input(queries, 99), &mut csv).unwrap();
            String::from_utf8(csv).unwrap()
        };
        let csv = answer(&queries);
        prop_assert_eq!(csv.lines().count(), 1 + edges.len());
        prop_assert_eq!(&answer(csv.as_bytes()), &csv);
        let list = plain().ignore_weights(true).directed(true).labels(LabelType::Text);
        prop_assert_eq!(moves_of(&read(&list, &csv).unwrap().graph), moves_of(&graph));
    }
}
