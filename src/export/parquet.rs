//! Parquet: the columns of the CSV export, typed, with nulls where there is nothing.

use std::io;
use std::sync::Arc;

use parquet::basic::Compression;
use parquet::data_type::{ByteArray, ByteArrayType, DataType, DoubleType, Int32Type, Int64Type};
use parquet::errors::ParquetError;
use parquet::file::properties::WriterProperties;
use parquet::file::writer::{SerializedColumnWriter, SerializedFileWriter};
use parquet::schema::parser::parse_message_type;

use super::details::{Detail, MISSING};
use super::dtype::Dtype;
use super::grid::{Grid, Piece};
use super::options::{Export, Sink};
use crate::State;
use crate::error::{Error, Result};
use crate::label::Label;
use crate::memory;
use crate::pathfinder::Pathfinder;
use crate::route::NO_COST;

/// Pairs in a row group, which is held in memory until it is whole.
const GROUP_PAIRS: usize = 1 << 20;
/// Values handed to the crate in one call.
const VALUES_AT_ONCE: usize = 1 << 12;

/// A pair's source, target, cost and predecessor, of which the last two may be missing.
type Record = [u64; 4];

pub(super) fn write(export: &Export, grid: &Grid, sink: &mut Sink) -> Result<()> {
    let (table, report) = (grid.table, sink.failed);
    let failed = |error| report(as_io(error));
    let usual = match table.decimals() {
        None => Dtype::Int32,
        Some(0) => Dtype::Int64,
        Some(_) => Dtype::Float64,
    };
    let dtype = export.dtype.unwrap_or(usual).settled(grid)?;
    let schema = parse_message_type(&schema(export, dtype)).map_err(failed)?;
    let properties = WriterProperties::builder().set_compression(Compression::SNAPPY).build();
    let mut file = SerializedFileWriter::new(&mut sink.out, Arc::new(schema), Arc::new(properties))
        .map_err(failed)?;
    let mut write_group = |records: &mut Vec<Record>| {
        let mut group = file.next_row_group().map_err(failed)?;
        for field in 0..3 + usize::from(export.predecessors) {
            let missing = || ParquetError::General("a column is missing".into());
            let mut column =
                group.next_column().and_then(|next| next.ok_or_else(missing)).map_err(failed)?;
            for part in records.chunks(VALUES_AT_ONCE) {
                let values = part.iter().map(|record| record[field]);
                let present =
                    Vec::from_iter(values.clone().map(|value| i16::from(value != MISSING)));
                let (values, out) =
                    (values.filter(|&value| value != MISSING), (&mut column, &present[..]));
                let scale = table.scale();
                match (field, dtype) {
                    (2, Dtype::Float64) => {
                        put::<DoubleType>(out, values.map(|cost| scale.to_f64(cost)))
                    }
                    (2, Dtype::Int64) => {
                        put::<Int64Type>(out, values.map(|cost| scale.units(cost) as i64))
                    }
                    (2, _) => put::<Int32Type>(out, values.map(|cost| scale.units(cost) as i32)),
                    _ => put_labels(out, table, values)?,
                }
                .map_err(failed)?;
            }
            column.close().map_err(failed)?;
        }
        records.clear();
        group.close().map(drop).map_err(failed)
    };
    let encode = |piece: &Piece, records: &mut Vec<Record>| {
        records.clear();
        records.extend(piece.entries().map(|entry| {
            let ((source, target), before) = (entry.pair, entry.details.first().copied());
            let cost = if entry.cost == NO_COST { MISSING } else { entry.cost };
            [source.0.into(), target.0.into(), cost, before.unwrap_or(MISSING)]
        }));
        Ok(())
    };
    let (mut group, details) = (Vec::new(), export.predecessors.then_some(Detail::PREDECESSOR));
    grid.stream(details.as_slice(), 4, encode, |records| {
        memory::reserve(&mut group, records.len())?;
        group.extend(records);
        if group.len() >= GROUP_PAIRS { write_group(&mut group) } else { Ok(()) }
    })?;
    // Without its end, which comes only now, no reader takes the file.
    table
        .description()
        .guarded(|| if group.is_empty() { Ok(()) } else { write_group(&mut group) })?;
    file.close().map(drop).map_err(failed)
}

fn schema(export: &Export, dtype: Dtype) -> String {
    let label = |name| match export.table.has_number_labels() {
        true => format!("int64 {name} (INTEGER(64, false))"),
        false => format!("binary {name} (STRING)"),
    };
    let distance = match dtype {
        Dtype::Int8 => "int32 distance (INTEGER(8, true))",
        Dtype::Int16 => "int32 distance (INTEGER(16, true))",
        Dtype::Int64 => "int64 distance",
        Dtype::Float64 => "double distance",
        Dtype::Int32 | Dtype::Auto => "int32 distance",
    };
    let [source, target, before] = ["source", "target", "predecessor"].map(label);
    let last = if export.predecessors { format!("optional {before};") } else { String::new() };
    format!("message pairs {{ required {source}; required {target}; optional {distance}; {last} }}")
}

/// A column, and for each of its next rows whether it has a value.
type Out<'a, 'b> = (&'a mut SerializedColumnWriter<'b>, &'a [i16]);

fn put<T: DataType>(
    (column, present): Out,
    values: impl Iterator<Item = T::T>,
) -> Result<(), ParquetError> {
    column.typed::<T>().write_batch(&Vec::from_iter(values), Some(present), None).map(drop)
}

/// The outer error is the table's, and the inner one the file's.
fn put_labels(
    out: Out,
    table: &dyn Pathfinder,
    states: impl Iterator<Item = u64>,
) -> Result<Result<(), ParquetError>, Error> {
    let (mut numbers, mut joined, mut bounds, mut buffer) =
        (vec![], vec![], vec![0], String::new());
    for state in states {
        match table.spell(State(state as u32), &mut buffer)? {
            Label::Number(number) => numbers.push(number.cast_signed()),
            Label::Text(text) => {
                joined.extend_from_slice(text.as_bytes());
                bounds.push(joined.len());
            }
        }
    }
    if table.has_number_labels() {
        return Ok(put::<Int64Type>(out, numbers.into_iter()));
    }
    // Its slices share it, so no label is allocated.
    let joined = ByteArray::from(joined);
    let texts = bounds.windows(2).map(|span| joined.slice(span[0], span[1] - span[0]));
    Ok(put::<ByteArrayType>(out, texts))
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
