//! The formats whose nodes and edges have attributes.

use super::{are_read, are_refused, columns, moves_of, plain, weight, weighted};
use crate::import::EdgeList;
use crate::text::Input;

fn labelled(attribute: &str) -> EdgeList {
    plain().node_label(attribute.to_owned())
}

#[test]
fn graphml() {
    let file = |keys: &str, graph: &str| {
        format!(
            "<?xml version='1.0'?>\n<graphml xmlns='x'>{keys}\n<graph edgedefault='undirected'>\n{graph}</graph></graphml>"
        )
    };
    let keys = "<key id='k' for='edge' attr.name='km'><default>2</default></key>\
                <key id='s' attr.name='source'/><key id='n' for='node' attr.name='name'/>";
    let roads = file(
        keys,
        "<edge source='a' target='b&amp;c'><data key='s'>survey</data><data key='k'> 1.5 </data></edge>\
         <edge source='a' target='d' directed='true'><data key='line'>red</data></edge>\
         <node id='a'><data key='n'>Caf&#233; <![CDATA[<1>]]></data></node>\
         <node id='b&amp;c'><data key='n'>B</data></node><node id='d'><data key='n'>D</data></node>",
    );
    are_read(&plain(), &[(&roads, "a>b&c a>d b&c>a d", "partly directed; unweighted, but `km`")]);
    are_read(&weight("km"), &[(&roads, "a>b&c=1.5 a>d=2 b&c>a=1.5 d", "left attribute `line`")]);
    are_read(
        &labelled("name"),
        &[(&roads, "B>Café <1> Café <1>>B Café <1>>D D", "named by `name`")],
    );
    are_refused(
        &weight("miles"),
        &[(&roads, "no edge has the attribute `miles`; they have `source`, `target`, `km`")],
    );
    are_refused(
        &labelled("title"),
        &[(&roads, "no node has the attribute `title`; they have `id`, `label`, `name`")],
    );
    are_read(&columns("2,1,km"), &[(&roads, "a>b&c:1.5 b&c>a:1.5 d>a:2", "used attributes")]);
    are_refused(&columns("source,target,line"), &[(&roads, "line 4: this edge has no `line`")]);

    let drawn = |text: &str| {
        format!(
            "<data key='g'><y:Shape><y:NodeLabel>{text}<y:Model/></y:NodeLabel></y:Shape></data>"
        )
    };
    let group = format!(
        "<node id='n0'>{}<graph edgedefault='directed'><node id='n0::n0'>{}</node>\
         <edge source='n0::n0' target='n0'/></graph></node>",
        drawn("Old\n Town"),
        drawn("Mill")
    );
    let yed = file("<key id='g' for='node' yfiles.type='nodegraphics'/>", &group);
    are_read(&labelled("label"), &[(&yed, "Mill>Old Town Old Town", "; directed")]);

    let doubtful = [
        (
            &*file("", "<node id='a'/><edge source='a' target='b'/>"),
            "a>b b>a",
            "!line 4: the end `b`",
        ),
        (
            "<g:graphml xmlns:g='x'><g:graph edgedefault='directed'><g:edge source='a' target='b'/></g:graph></g:graphml>",
            "a>b b",
            "",
        ),
    ];
    are_read(&plain(), &doubtful);
    let refused = [
        (&*file("", "<node id='a'/>\n<node id='a'/>"), "line 5: `a` is the `id` of more than one"),
        ("<graphml><graph><edge source='a' target='b'/></graph></graphml>", "`undirected`"),
        (&file("", "<hyperedge/>"), "two ends"),
        (&file("", "<edge source='a'/>"), "line 4: this edge has no `target`"),
        (&file("<graph/>", ""), "a second graph"),
        (&file("", "<node id='a'></edge>"), "line 4: the XML cannot be read"),
        (&roads[..roads.len() - 10], "cut short"),
        (
            "<!DOCTYPE graphml [<!ENTITY e 'x'>]><graphml><graph><node id='&e;'/></graph></graphml>",
            "entity",
        ),
    ];
    are_refused(&plain(), &refused);
}

#[test]
fn gexf() {
    let file = |graph: &str, edges: &str| {
        format!(
            "<gexf><meta><creator>x</creator></meta><graph {graph}>\n\
             <attributes class='edge'><attribute id='0' title='km'><default>9</default></attribute></attributes>\
             <attributes class='node'><attribute id='0' title='code'/></attributes>\n\
             <nodes><node id='1' label='a'><viz:size value='2'/><attvalues><attvalue for='0' value='X'/></attvalues>\
             <nodes><node id='2' label='b'><attvalues><attvalue id='0' value='Y'/></attvalues></node></nodes></node></nodes>\n\
             <edges count='2'>{edges}</edges></graph></gexf>"
        )
    };
    let edges = "<edge source='1' target='2' weight='0.5'><attvalues><attvalue for='0' value='3'/></attvalues></edge>\
                 <edge source='2' target='2' type='directed'/>";
    let (usual, directed) = (file("", edges), file("defaultedgetype='directed'", edges));
    are_read(
        &weighted(),
        &[(&usual, "1>2=0.5 2>1=0.5 2>2=1", "partly"), (&directed, "1>2=0.5 2>2=1", "")],
    );
    are_read(&weight("km").node_label("label".to_owned()), &[(&directed, "a>b=3 b>b=9", "")]);
    are_read(&labelled("code").ignore_weights(true), &[(&directed, "X>Y Y>Y", "`weight`")]);
    are_refused(&plain(), &[(&usual, "line 4: `0.5` is a weight")]);
    let mutual = "<edge source='1' target='2' type='mutual'/>";
    are_read(
        &weighted(),
        &[(&file("defaultedgetype='directed'", &mutual.repeat(2)), "1>2=1 2>1=1", "")],
    );
    let dynamic = file("mode='dynamic'", &mutual.repeat(2));
    let varying = "<edge source='1' target='2'><attvalues><attvalue for='0' value='3' end='5'/></attvalues></edge>";
    let refused = [
        (&*file("", mutual), "line 4: this declares 2 edges"),
        (&dynamic, "line 1: this network changes with time"),
        (&file("", &"<edge source='1' target='2' start='3'/>".repeat(2)), "`ignore-times`"),
    ];
    are_refused(&plain(), &refused);
    are_read(&plain().ignore_times(true), &[(&dynamic, "1>2 2>1", "")]);
    are_refused(
        &weight("km").ignore_times(true),
        &[(&file("", &varying.repeat(2)), "`km` changes with time")],
    );
}

#[test]
fn xml_is_in_the_encoding_that_it_declares() {
    let file = b"<?xml version='1.0' encoding='ISO-8859-1'?><gexf><graph><edges>\
                 <edge source='K\xf6ln' target='Bonn' type='directed'/></edges></graph></gexf>";
    assert_eq!(moves_of(&plain().read(Input::new("in", &file[..])).unwrap().graph), ["Köln>Bonn"]);
}

#[test]
fn gml() {
    let file = |second: &str, rest: &str| {
        format!(
            "# by hand\nCreator \"x [\"\ngraph\n[\n edge [ source 0 target 1 value 1 graphics [ value 7 ] ]\n\
             node [ id 0 label \"K&ouml;ln &#34;1&#34; &x\" ]\n node [ id 1 {second} ]\n{rest}]\n"
        )
    };
    let cases = [
        (&*file("label \"b\"", ""), "Köln \"1\" &x>b b>Köln \"1\" &x", "named by `label`"),
        (&file("", "directed 1"), "0>1 1", "!line 7: this node has no `label`, so ids"),
        (
            "graph[node[id 0 name \"1\"]node[id 1 name \"0\"]edge[source 0 target 1]directed 1]",
            "0 1>0",
            "`name`",
        ),
        ("graph[node[id 1 label \"a\"]node[id 2 label \"a\"]]", "1 2", "!line 1"),
        (
            "graph [ node [ id 1 ] node [ id 2 ] edge [ source 1 target 2 directed 1 ] ]",
            "1>2 2",
            "",
        ),
    ];
    are_read(&plain(), &cases);
    are_read(
        &labelled("id").weighted(true),
        &[(&file("label \"b\"", ""), "0>1=1 1>0=1", "by `value`")],
    );
    are_refused(&labelled("label"), &[(&file("", ""), "line 7: this node has no `label`")]);
    let second = |attributes: &str| file("", &format!("edge [ source 1 target 0 {attributes} ]"));
    are_refused(
        &weighted(),
        &[(&second("cost 2"), "`value`, `cost`"), (&second(""), "line 8: this edge has no weight")],
    );
    let refused = [
        (&*file("", "edge [ source 1 target 5 ]"), "line 8: the end `5` is not the id"),
        ("graph[node[id 0 label \"1\"]node[id 1]]", "`node-label=id`"),
        (&file("", "] graph ["), "a second graph"),
        (&file("", "5 5 "), "line 8: `5 5 ]` is not a GML key"),
        ("graph [ node [ id 1 ]", "cut short"),
    ];
    are_refused(&plain(), &refused);
}

#[test]
fn pajek() {
    let file = |rest: &str| {
        format!(
            "% note\n*Network x\n*Vertices 3\n1 \"Old Town\" 0.1 0.2 box ic Red\n2 b\n3 \"&#233;\"\n{rest}"
        )
    };
    let cases = [
        (&*file("*Arcs\n*Edges\n1 2 1 c Blue w 3\n"), "Old Town>b b>Old Town é", "; undirected"),
        (&file("*arcs :1 \"likes\"\n1: 1 2\n*Edgeslist\n3 2\n"), "Old Town>b b>é é>b", "partly"),
        (
            &file("*Arcslist\n1 3 2\n*Partition p\n*Vertices 3\n1\n1\n2\n"),
            "Old Town>é Old Town>b b é",
            "",
        ),
        (&file("*Matrix\n0 1 0\n0 0\n1.0\n0 0 0\n"), "Old Town>b b>é é", ""),
        ("*Vertices 3 1\n*Matrix\n0 1\n", "1>3 2 3>1", ""),
        ("*Vertices 2\n1 a\n*Arcs\n1 2\n", "1>2 2", "!line 3: this node has no `label`"),
        ("My network\n*Vertices 2\n*Arcs\n1 2\n", "1>2 2", ""),
    ];
    are_read(&plain(), &cases);
    let arcs = "*Vertices 2\n*Arcs\n1 2 0.5 km 7\n2 1 km 8\n";
    are_read(
        &weighted(),
        &[(arcs, "1>2=0.5 2>1=1", ""), ("*Vertices 2\n*Arcs\n1 2\n", "1>2=1 2", "")],
    );
    are_read(&weight("km"), &[(arcs, "1>2=7 2>1=8", "")]);
    let refused = [
        (&*file("*Arcs\n1 4\n"), "line 8: the index 4"),
        (&file("*Matrix\n0 1 0\n"), "cut short"),
        (&file("*Arcs\n1 2 1 [1-5, 7]\n"), "line 8: this network changes with time"),
        (&file("*Network y\n"), "a second graph"),
    ];
    are_refused(&plain(), &refused);
}

#[test]
fn node_link_json() {
    let cases = [
        (
            r#"// by hand
            {"edges": [{"source": 1, "target": "a\"\u00e9", "x": NaN, "y": [{}, null]}],
            "nodes": [{"id": 1}, {"id": "a\"é"}, {"id": "c"}], "directed": true}"#,
            "1>a\"é a\"é c",
            "; directed",
        ),
        (
            r#"{"directed": false, "nodes": [{"id": [0, "a"]}], "links": [{"source": [0, "a"], "target": [0, "a"]}]}"#,
            "(0, 'a')>(0, 'a')",
            "",
        ),
        (
            r#"{"directed": true, "nodes": [{"id": 1}, {"id": 2.0}], "links": [{"source": 1.0, "target": 2}]}"#,
            "1>2 2",
            "",
        ),
        (
            r#"{"directed": true, "nodes": [{"name": "a"}, {"name": "b"}], "links": [{"source": "b", "target": "a"}]}"#,
            "a b>a",
            "named by `name`",
        ),
        (
            r#"{"directed": true, "nodes": [{"id": "a"}, {"id": "b"}], "links": [{"source": 1, "target": 0}]}"#,
            "a b>a",
            "named by `id`",
        ),
    ];
    are_read(&plain(), &cases);
    let edge = |weight: &str| {
        format!(
            "{{\"directed\": true, \"edges\": [\n{{\"source\": 1, \"target\": 2, \"weight\": {weight}}}]}}"
        )
    };
    are_read(&weighted(), &[(&edge("2.5E-1"), "1>2=0.25 2", ""), (&edge("Infinity"), "1 2", "")]);
    let other_writers = [
        r#"{"options": {"type": "mixed"}, "nodes": [{"key": "a"}, {"key": "b", "attributes": {"id": 7}}], "edges": [
           {"attributes": {"source": "survey", "weight": 2}, "source": "a", "target": "b"},
           {"source": "b", "target": "b", "undirected": true, "attributes": {"weight": 1}}]}"#,
        r#"{"directed": true, "nodes": [{"id": "a", "data": null}, {"id": "b"}], "links": [
           {"source": "a", "target": "b", "data": {"weight": "2"}}, {"source": "b", "target": "b", "data": {"weight": "1"}}]}"#,
        r#"{"directed": true, "elements": {"nodes": [{"data": {"id": "a"}}, {"data": {"id": "b"}}], "edges": [
           {"data": {"source": "a", "target": "b", "weight": 2}}, {"data": {"source": "b", "target": "b", "weight": 1}}]}}"#,
        r#"{"directed": true, "elements": [{"data": {"id": "a"}}, {"data": {"id": "b"}},
           {"data": {"source": "a", "target": "b", "weight": 2}}, {"data": {"source": "b", "target": "b", "weight": 1}}]}"#,
    ];
    are_read(&weighted(), &other_writers.map(|file| (file, "a>b=2 b>b=1", "")));
    let refused = [
        (r#"{"links": [{"source": 1, "target": 0, "weight": 1}]}"#, "`directed`"),
        (&*edge("NaN"), "line 2: the weight `NaN`"),
        (&edge("null"), "no weights of its own"),
        (&edge("1 2"), "line 2: `2}]}` is not a comma"),
        (&edge("1").repeat(2), "a second graph"),
        (
            r#"{"nodes": [{"id": "a"}], "edges": [{"source": "a", "target": "b", "weight": 1}]}"#,
            "the end `b`",
        ),
        (r#"{"edges": [{"source": "a"#, "cut short"),
    ];
    are_refused(&weighted(), &refused);
}

#[test]
fn states_are_named_by_what_cannot_be_mistaken() {
    let gml = r#"graph [ node [ id 0 label "x" name "a" ] node [ id 1 label "x" name "b" ] ]"#;
    are_read(&plain(), &[(gml, "a b", "states named by `name`")]);
    let gexf = "<gexf><graph><nodes><node id='0' label='1'/><node id='1' label='2'/></nodes></graph></gexf>";
    are_refused(&plain(), &[(gexf, "pass `node-label=label`")]);
    are_read(&labelled("label"), &[(gexf, "1 2", "")]);
    are_read(&labelled("id"), &[(gexf, "0 1", "")]);
}

#[test]
fn cytoscape_may_write_one_bare_list() {
    let list = r#"[{"data": {"id": "a"}}, {"data": {"id": "b"}},
                   {"data": {"id": "e", "source": "a", "target": "b", "weight": 2}}]"#;
    are_read(&weighted().directed(true), &[(list, "a>b=2 b", "")]);
}
