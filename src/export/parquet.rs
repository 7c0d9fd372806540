//! Parquet: the columns of the CSV export, typed, with nulls where there is nothing.

use std::io::{self, Write};
use std::sync::Arc;

use parquet::basic::Compression;
use parquet::data_type::{ByteArray, ByteArrayType, DataType, Int32Type, Int64Type};
use parquet::errors::ParquetError;
use parquet::file::properties::WriterProperties;
use parquet::file::writer::{SerializedFileWriter, SerializedRowGroupWriter};
use parquet::schema::parser::parse_message_type;

use super::{Export, Sink};
use crate::error::Result;
use crate::label::Labels;
use crate::label::State;

/// Pairs in a row group, which is held in memory until it is whole.
const GROUP_PAIRS: usize = 1 << 20;
/// Values handed to the crate in one call.
const VALUES_AT_ONCE: usize = 1 << 12;

/// The source, target, distance and predecessor of each pair.
type Rows = Vec<[Option<u32>; 4]>;

pub(super) fn write(export: &Export, sink: Sink) -> Result<()> {
    match export.table.unchecked_index().labels {
        Labels::Numbers(numbers) => {
            let labels: Vec<i64> = numbers.iter().map(|bytes| i64::from_le_bytes(*bytes)).collect();
            write_with::<Int64Type>(export, sink, ("int64", "INTEGER(64, false)"), &labels)
        }
        Labels::Texts(texts) => {
            let labels: Vec<ByteArray> = texts.iter().map(ByteArray::from).collect();
            write_with::<ByteArrayType>(export, sink, ("binary", "STRING"), &labels)
        }
    }
}

fn write_with<L: DataType<T: Sync>>(
    export: &Export,
    sink: Sink,
    (stored, meant): (&str, &str),
    labels: &[L::T],
) -> Result<()> {
    let failed = |error| (sink.failed)(as_io(error));
    let schema = parse_message_type(&format!(
        "message pairs {{ required {stored} source ({meant}); required {stored} target ({meant}); \
         optional int32 distance; optional {stored} predecessor ({meant}); }}"
    ));
    let properties = WriterProperties::builder().set_compression(Compression::SNAPPY).build();
    let mut file = SerializedFileWriter::new(
        sink.out,
        Arc::new(schema.map_err(failed)?),
        Arc::new(properties),
    )
    .map_err(failed)?;
    let encode = |sources: &[State], rows: &mut Rows| {
        rows.clear();
        sources.iter().try_for_each(|&source| {
            export.scan(source, |target, hop| {
                let predecessor = hop.and_then(|hop| hop.nearer).map(|state| state.0);
                rows.push([
                    Some(source.0),
                    Some(target as u32),
                    hop.map(|hop| hop.distance),
                    predecessor,
                ]);
            })
        })
    };
    let mut group = Rows::new();
    export.stream(4, encode, |rows| {
        group.extend(rows);
        if group.len() < GROUP_PAIRS {
            Ok(())
        } else {
            write_group::<L, _>(&mut file, &mut group, labels).map_err(failed)
        }
    })?;
    if !group.is_empty() {
        write_group::<L, _>(&mut file, &mut group, labels).map_err(failed)?;
    }
    file.close().map(drop).map_err(failed)
}

fn write_group<L: DataType, W: Write + Send>(
    file: &mut SerializedFileWriter<W>,
    rows: &mut Rows,
    labels: &[L::T],
) -> Result<(), ParquetError> {
    let mut group = file.next_row_group()?;
    let label = |state: u32| labels[state as usize].clone();
    write_column::<L, W>(&mut group, rows, 0, label)?;
    write_column::<L, W>(&mut group, rows, 1, label)?;
    write_column::<Int32Type, W>(&mut group, rows, 2, |distance| distance as i32)?;
    write_column::<L, W>(&mut group, rows, 3, label)?;
    rows.clear();
    group.close().map(drop)
}

fn write_column<T: DataType, W: Write + Send>(
    group: &mut SerializedRowGroupWriter<W>,
    rows: &Rows,
    place: usize,
    value: impl Fn(u32) -> T::T,
) -> Result<(), ParquetError> {
    let mut column =
        group.next_column()?.ok_or_else(|| ParquetError::General("a column is missing".into()))?;
    for run in rows.chunks(VALUES_AT_ONCE) {
        let values: Vec<T::T> = run.iter().filter_map(|row| row[place]).map(&value).collect();
        let present: Vec<i16> = run.iter().map(|row| row[place].is_some().into()).collect();
        column.typed::<T>().write_batch(&values, Some(&present), None)?;
    }
    column.close()
}

/// Recovers the system's error, so that a closed pipe is still known for one.
fn as_io(error: ParquetError) -> io::Error {
    match error {
        ParquetError::External(inner) => {
            inner.downcast().map_or_else(io::Error::other, |error| *error)
        }
        other => io::Error::other(other),
    }
}
