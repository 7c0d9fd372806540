//! The formats that are recognised only to be refused.

use std::fmt;

/// A format that is not read as edges or words.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub enum Foreign {
    /// GraphML.
    GraphMl,
    /// Gephi's GEXF.
    Gexf,
    /// GML.
    Gml,
    /// Pajek's `.net`.
    Pajek,
    /// Graphviz's DOT.
    Dot,
    /// JSON, or lines of it.
    Json,
    /// Any other XML or HTML.
    Markup,
    /// A spreadsheet: xlsx, xls or ods.
    Workbook,
    /// Parquet.
    Parquet,
    /// A zip archive.
    Zip,
    /// A tar archive.
    Tar,
    /// The output of the program with this name, such as `bzip2`.
    Compressed(&'static str),
}

impl Foreign {
    pub(super) fn way_out(self) -> &'static str {
        match self {
            Self::Zip | Self::Tar | Self::Compressed(_) => "unpack it first",
            Self::Workbook => "save its sheet as CSV",
            Self::Markup => "if it is a web page, download the data that it links to",
            _ => "convert it to rows of text",
        }
    }
}

impl fmt::Display for Foreign {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::GraphMl => "GraphML",
            Self::Gexf => "GEXF",
            Self::Gml => "GML",
            Self::Pajek => "a Pajek network",
            Self::Dot => "Graphviz's DOT",
            Self::Json => "JSON",
            Self::Markup => "XML or HTML",
            Self::Workbook => "a workbook (xlsx, xls or ods)",
            Self::Parquet => "Parquet",
            Self::Zip => "a zip archive",
            Self::Tar => "a tar archive",
            Self::Compressed(program) => return write!(f, "compressed by {program}"),
        })
    }
}
