//! The options for reading a graph's file.

use crate::error::{Error, Result};
use crate::graph::GraphBuilder;
use crate::text::{Column, ColumnChoice};

/// Reads a graph: rows of edges, or any other [`InputFormat`]. The [module](super) has an example.
///
/// Moves are in file order, and a reverse move takes its row's place.
#[derive(Debug, Clone, Default)]
#[must_use]
pub struct EdgeList {
    pub(super) undirected: bool,
    pub(super) directed: bool,
    pub(super) direction: Option<Column>,
    pub(super) reverse_weight: Option<Column>,
    pub(super) along: Vec<Column>,
    pub(super) ignore_times: bool,
    pub(super) adjacency: bool,
    pub(super) columns: Option<ColumnChoice>,
    pub(super) header: Option<bool>,
    pub(super) ignore_weights: bool,
    pub(super) weighted: bool,
    pub(super) weight: Option<Column>,
    pub(super) decimals: Option<u32>,
    pub(super) input_format: Option<InputFormat>,
    pub(super) node_label: Option<String>,
    pub(super) labels: Option<LabelType>,
}

/// What an edge list's labels are.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub enum LabelType {
    /// Whole numbers, however spelled: `01` and `1.0` are one state.
    Number,
    /// Text, kept as spelled.
    Text,
}

impl LabelType {
    /// Every type.
    pub const ALL: &[Self] = &[Self::Number, Self::Text];

    /// `number` or `text`.
    pub fn name(self) -> &'static str {
        match self {
            Self::Number => "number",
            Self::Text => "text",
        }
    }
}

impl EdgeList {
    /// A reader that settles everything from the file.
    pub fn new() -> Self {
        Self::default()
    }

    /// Whether every edge goes both ways, whatever the file declares.
    pub fn undirected(self, undirected: bool) -> Self {
        Self { undirected, ..self }
    }

    /// Whether every edge goes from its source to its target, whatever the file says.
    pub fn directed(self, directed: bool) -> Self {
        Self { directed, ..self }
    }

    /// The column or edge attribute that says which way each edge goes. `1`, `true`, `yes` and `FT`
    /// go one way; `-1` and `TF` the other way; `0`, `false`, `no`, `B` and a blank both ways. In a
    /// column with a name such as `two_way`, true goes both ways and false one way.
    pub fn direction(self, column: impl Into<Option<Column>>) -> Self {
        Self { direction: column.into(), ..self }
    }

    /// The column or edge attribute that the way back costs. A negative number, `inf` or a blank
    /// closes a way. Weights are then taken, unless they are ignored.
    pub fn reverse_weight(self, column: impl Into<Option<Column>>) -> Self {
        Self { reverse_weight: column.into(), ..self }
    }

    /// The columns or edge attributes to keep as second costs, which are summed along paths. A way
    /// back has the same values.
    pub fn along(self, columns: impl IntoIterator<Item = Column>) -> Self {
        Self { along: columns.into_iter().collect(), ..self }
    }

    /// Whether every edge of a dynamic network counts, whenever it exists.
    pub fn ignore_times(self, ignore_times: bool) -> Self {
        Self { ignore_times, ..self }
    }

    /// Whether each line is a source and then its targets. A lone label is a state with no move.
    pub fn adjacency(self, adjacency: bool) -> Self {
        Self { adjacency, ..self }
    }

    /// The columns or edge attributes of the source, the target and perhaps the move's name.
    pub fn columns(self, columns: impl Into<Option<ColumnChoice>>) -> Self {
        Self { columns: columns.into(), ..self }
    }

    /// Whether there is a header. It is the first row, unless titles stand above known names.
    pub fn header(self, header: impl Into<Option<bool>>) -> Self {
        Self { header: header.into(), ..self }
    }

    /// Whether to count every edge as one move. If weights are neither ignored nor taken, any but 1
    /// is refused.
    pub fn ignore_weights(self, ignore_weights: bool) -> Self {
        Self { ignore_weights, ..self }
    }

    /// Whether each move costs the file's own weight. It overrides `ignore_weights`.
    ///
    /// ```
    /// use hoptable::{import::EdgeList, text::Input};
    ///
    /// let roads = "p sp 3 2\na 1 2 4.5\na 2 3 0.25\n";
    /// let read = EdgeList::new().weighted(true).read(Input::new("roads", roads.as_bytes()))?;
    /// assert_eq!(read.graph.decimals(), Some(2));
    /// # Ok::<(), hoptable::Error>(())
    /// ```
    pub fn weighted(self, weighted: bool) -> Self {
        Self { weighted, ..self }
    }

    /// As [`weighted`](Self::weighted), with the weights of this column or edge attribute.
    pub fn weight(self, column: impl Into<Option<Column>>) -> Self {
        Self { weight: column.into(), ..self }
    }

    /// The decimals that each weight is rounded to, as for
    /// [`GraphBuilder::decimals`](crate::graph::GraphBuilder::decimals).
    pub fn decimals(self, decimals: impl Into<Option<u32>>) -> Self {
        Self { decimals: decimals.into(), ..self }
    }

    /// The format of a file that declares none. A file that declares another is refused.
    pub fn input_format(self, format: impl Into<Option<InputFormat>>) -> Self {
        Self { input_format: format.into(), ..self }
    }

    /// The node attribute that names states, or `id` for the format's own ids. Unless told, GML and
    /// Pajek use their labels if every node has one and all differ, and other formats use ids.
    pub fn node_label(self, attribute: impl Into<Option<String>>) -> Self {
        Self { node_label: attribute.into(), ..self }
    }

    /// What the labels are. Unless told, they are numbers if all are whole numbers with no zeros in front.
    pub fn labels(self, labels: impl Into<Option<LabelType>>) -> Self {
        Self { labels: labels.into(), ..self }
    }

    /// The same, with each option that another implies, unless two contradict each other.
    pub(super) fn reconciled(&self) -> Result<Self> {
        let by_columns = self.direction.is_some() || self.reverse_weight.is_some();
        if u8::from(self.undirected) + u8::from(self.directed) + u8::from(by_columns) > 1 {
            return Err(Error::bad("the direction is given in more than one way; keep one"));
        }
        self.columns.iter().try_for_each(ColumnChoice::check_pair)?;
        let weighted = self.weighted
            || self.weight.is_some()
            || self.reverse_weight.is_some() && !self.ignore_weights;
        Ok(Self {
            weighted,
            ignore_weights: self.ignore_weights && !weighted,
            adjacency: self.adjacency || self.input_format == Some(InputFormat::Adjacency),
            ..self.clone()
        })
    }

    pub(super) fn gives_direction(&self) -> bool {
        self.undirected
            || self.directed
            || self.direction.is_some()
            || self.reverse_weight.is_some()
    }

    /// The columns that any option but `columns` chooses.
    pub(super) fn wanted(&self) -> Vec<&Column> {
        let single = [&self.weight, &self.direction, &self.reverse_weight];
        single.into_iter().flatten().chain(&self.along).collect()
    }

    pub(super) fn builder(&self) -> GraphBuilder {
        let builder = GraphBuilder::new().decimals(self.decimals);
        builder.text_labels(self.labels == Some(LabelType::Text))
    }
}

/// A format that [`EdgeList`] reads. Most files declare theirs.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub enum InputFormat {
    /// An edge on each row of delimited text.
    Rows,
    /// A source and then its targets on each line.
    Adjacency,
    /// A square matrix, with or without labels.
    Matrix,
    /// METIS, where line *i* lists the neighbours of *i*.
    Metis,
    /// A Matrix Market coordinate file.
    MatrixMarket,
    /// A network from KONECT.
    Konect,
    /// A DIMACS graph.
    Dimacs,
    /// A graph of the PACE challenge.
    Pace,
    /// A road network in TNTP's format.
    Tntp,
    /// Pajek's `.net`.
    Pajek,
    /// GML.
    Gml,
    /// GraphML.
    GraphMl,
    /// Gephi's GEXF.
    Gexf,
    /// Node-link JSON, as networkx and d3 have it.
    Json,
}

impl InputFormat {
    /// Every format.
    pub const ALL: &[Self] = &[
        Self::Rows,
        Self::Adjacency,
        Self::Matrix,
        Self::Metis,
        Self::MatrixMarket,
        Self::Konect,
        Self::Dimacs,
        Self::Pace,
        Self::Tntp,
        Self::Pajek,
        Self::Gml,
        Self::GraphMl,
        Self::Gexf,
        Self::Json,
    ];

    /// Its name in lower case, such as `graphml`.
    pub fn name(self) -> &'static str {
        self.names().0
    }

    /// That name, and what a message calls it.
    pub(super) fn names(self) -> (&'static str, &'static str) {
        match self {
            Self::Rows => ("rows", "rows of edges"),
            Self::Adjacency => ("adjacency", "an adjacency list"),
            Self::Matrix => ("matrix", "a square matrix"),
            Self::Metis => ("metis", "a METIS graph"),
            Self::MatrixMarket => ("matrix-market", "a Matrix Market file"),
            Self::Konect => ("konect", "a KONECT network"),
            Self::Dimacs => ("dimacs", "a DIMACS graph"),
            Self::Pace => ("pace", "a PACE graph"),
            Self::Tntp => ("tntp", "a TNTP network"),
            Self::Pajek => ("pajek", "a Pajek network"),
            Self::Gml => ("gml", "GML"),
            Self::GraphMl => ("graphml", "GraphML"),
            Self::Gexf => ("gexf", "GEXF"),
            Self::Json => ("json", "node-link JSON"),
        }
    }
}
