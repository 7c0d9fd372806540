//! The types that distances are exported as.

use super::grid::{Grid, Piece};
use crate::error::{Error, Result};
use crate::message::grouped;
use crate::route::NO_COST;

/// The type of exported distances. The integers are signed, since NumPy's arrays have −1 for no
/// path.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub enum Dtype {
    /// The narrowest integer that holds every distance exported, or floats if weights have decimals.
    Auto,
    /// Up to 127.
    Int8,
    /// Up to 32,767.
    Int16,
    /// Any distance of a table without weights.
    Int32,
    /// Any distance of a table whose weights are whole.
    Int64,
    /// The nearest float to any distance. NumPy's arrays have `inf` for no path.
    Float64,
}

impl Dtype {
    /// Every choice.
    pub const ALL: &[Self] =
        &[Self::Auto, Self::Int8, Self::Int16, Self::Int32, Self::Int64, Self::Float64];

    /// What it is called.
    pub fn name(self) -> &'static str {
        match self {
            Self::Auto => "auto",
            Self::Int8 => "int8",
            Self::Int16 => "int16",
            Self::Int32 => "int32",
            Self::Int64 => "int64",
            Self::Float64 => "float64",
        }
    }

    /// The bytes in a number. `Auto` starts from the narrowest.
    pub(super) fn width(self) -> usize {
        match self {
            Self::Auto | Self::Int8 => 1,
            Self::Int16 => 2,
            Self::Int32 => 4,
            Self::Int64 | Self::Float64 => 8,
        }
    }

    /// The narrowest integer that holds `number`.
    pub(super) fn holding(number: u64) -> Self {
        match number {
            0..0x80 => Self::Int8,
            0x80..0x8000 => Self::Int16,
            0x8000..0x8000_0000 => Self::Int32,
            _ => Self::Int64,
        }
    }

    /// The type that the distances of `grid` are written as, which is never `Auto`.
    pub(super) fn settled(self, grid: &Grid) -> Result<Self> {
        let (description, name) = (grid.table.description(), self.name());
        match (self, description.scale().decimals) {
            (Self::Float64, _) | (Self::Auto, 1..) => return Ok(Self::Float64),
            (_, 1..) => {
                let message = format!("the distances have decimals, which do not fit {name}");
                return Err(Error::DoesNotFit(message));
            }
            _ => {}
        }
        // The pairs are read only if the table may have a distance that would not fit.
        let mut largest = description.weights.map_or(description.most_steps as u64, |_| u64::MAX);
        if Self::holding(largest).width() > self.width() {
            largest = description.scale().units(largest_cost(grid)?);
        }
        match self {
            Self::Auto => Ok(Self::holding(largest)),
            _ if Self::holding(largest).width() <= self.width() => Ok(self),
            _ => Err(Error::DoesNotFit(format!(
                "the distances reach {}, which does not fit {name}",
                grouped(largest)
            ))),
        }
    }
}

fn largest_cost(grid: &Grid) -> Result<u64> {
    let mut largest = 0;
    let measure = |piece: &Piece, most: &mut u64| {
        *most = piece.costs.iter().copied().filter(|&cost| cost != NO_COST).max().unwrap_or(0);
        Ok(())
    };
    grid.stream(&[], 1, measure, |&most| {
        largest = largest.max(most);
        Ok(())
    })?;
    Ok(largest)
}
