//! CSV: a row for each pair.

use super::{Export, Sink};
use crate::error::Result;
use crate::label::State;
use crate::query::{Format, spell};

pub(super) fn write(export: &Export, Sink { out, failed }: Sink) -> Result<()> {
    let labels = export.table.unchecked_index().labels;
    let spell = |state| {
        let mut cell = Vec::new();
        spell::label(&mut cell, Format::Csv, labels, state);
        cell
    };
    let cells: Vec<Vec<u8>> = export.table.states().map(spell).collect();
    let encode = |sources: &[State], text: &mut Vec<u8>| {
        text.clear();
        sources.iter().try_for_each(|&source| {
            export.scan(source, |target, hop| {
                for state in [source.index(), target] {
                    text.extend_from_slice(&cells[state]);
                    text.push(b',');
                }
                if let Some(hop) = hop {
                    spell::number(text, hop.distance.into());
                }
                text.push(b',');
                if let Some(state) = hop.and_then(|hop| hop.nearer) {
                    text.extend_from_slice(&cells[state.index()]);
                }
                text.push(b'\n');
            })
        })
    };
    out.write_all(b"source,target,distance,predecessor\n").map_err(failed)?;
    let longest = cells.iter().map(Vec::len).max().unwrap_or(0);
    export.stream(1 + longest / 2, encode, |text| out.write_all(text).map_err(failed))
}
