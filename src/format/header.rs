//! The first 256 bytes of a table: magic, version, header and their checksum.
//!
//! Only this module uses bincode. The crate is unmaintained, but its wire format is specified and
//! `docs/format.md` spells out the bytes, so another codec can take its place here.

use bincode::config::Config;
use bincode::serde::{decode_from_slice, encode_into_slice};
use serde::{Deserialize, Serialize};

use super::cell::Packing;
use super::hubs::{ENTRY_WIDTHS, EntryPacking};
use super::{Coverage, Direction};
use crate::error::{Damage, Error, Result};
use crate::label::LabelKind;
use crate::limits::{MAX_DECIMALS, MAX_DISTANCE_UNITS, MAX_LABEL_BYTES, MAX_NAMES, MAX_TEXT_BYTES};
use crate::limits::{MAX_MOVES, MAX_STATES, MAX_WHOLE_MOVES, MAX_WHOLE_STATES};
use crate::weight::Scale;

/// The latest version that this header is for. A table takes the earliest that can hold it.
pub(crate) const LATEST_VERSION: u32 = 4;
pub(crate) const HEADER_BYTES: usize = 256;
/// Sums of a few costs never overflow.
pub(crate) const MAX_COST: u64 = (1 << 61) - 1;
/// The guide has the label of one state in this many.
pub(crate) const GUIDE_STEP: usize = 256;
pub(crate) const MAGIC: &[u8; 8] = b"\x89HOP\r\n\x1a\n";
const FIELDS_AT: usize = 12;
const LATER_FIELDS_AT: usize = 200;
const CHECKSUM_AT: usize = HEADER_BYTES - 4;
const MAX_SECOND_COSTS: u32 = 64;
const OUT_OF_RANGE: Damage = Damage::Malformed("a field of its header is out of range");
const LFS_POINTER: &[u8] = b"version https://git-lfs";

/// What a query shows unless told otherwise.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub(crate) enum DefaultAnswer {
    #[default]
    Distance,
    Moves,
}

/// The order and types of the fields are the format.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Header {
    pub states: u32,
    pub moves: u32,
    pub names: u32,
    #[serde(with = "variant")]
    pub label_kind: LabelKind,
    pub label_text_bytes: u32,
    pub name_text_bytes: u32,
    /// The bytes in one cell, or in one entry of a hub list.
    pub cell_width: u32,
    /// The bits in a cell's slot, or in an entry's hub.
    pub slot_bits: u32,
    #[serde(with = "variant")]
    pub default_answer: DefaultAnswer,
    pub index_checksum: u32,
    pub puzzle: String,
    #[serde(skip)]
    pub partial: Partial,
    #[serde(skip)]
    pub weights: Option<Scale>,
    /// From version 3: the checksum of `Layout::all_checksums`, which ties each block to this header.
    #[serde(skip)]
    pub checksums_checksum: u32,
    #[serde(skip)]
    pub roads: RoadFields,
}

/// The fields that version 2 adds.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub(crate) struct Partial {
    pub coverage: Coverage,
    /// 0 in a whole table.
    pub roots: u32,
    /// The bytes in a move's rank. In version 1 this is 0, and a rank has 4.
    pub rank_width: u32,
}

/// The fields that version 4 adds.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct RoadFields {
    pub zones: u32,
    pub second_costs: u32,
    pub cost_text_bytes: u32,
    /// 0 in a table of cells.
    pub hub_lists: u32,
    pub entries: u32,
    pub guide_text_bytes: u32,
}

/// The fields of versions 2 to 4 as the file has them. Those that a version lacks are 0.
#[derive(Serialize, Deserialize)]
struct LaterFields {
    has_weights: u32,
    roads: RoadFields,
    decimals: u32,
    free_bits: u32,
    checksums_checksum: u32,
    /// 1 for sources and 2 for targets.
    root_kind: u32,
    roots: u32,
    rank_width: u32,
}

fn codec() -> impl Config {
    bincode::config::standard()
        .with_little_endian()
        .with_fixed_int_encoding()
        .with_limit::<{ CHECKSUM_AT - FIELDS_AT }>()
}

impl Header {
    pub(crate) fn is_whole(&self) -> bool {
        self.partial.coverage == Coverage::Whole
    }

    pub(crate) fn has_hubs(&self) -> bool {
        self.roads.hub_lists > 0
    }

    pub(crate) fn version(&self) -> u32 {
        match self.weights {
            _ if self.has_hubs() || self.roads.zones > 0 || self.roads.second_costs > 0 => 4,
            Some(_) => 3,
            None => 2 - u32::from(self.is_whole()),
        }
    }

    #[inline]
    pub(crate) fn scale(&self) -> Scale {
        self.weights.unwrap_or(Scale::STEPS)
    }

    /// Which way its rows run. Hub lists have none, and their index is that of rows of targets.
    #[inline]
    pub(crate) fn direction(&self) -> Direction {
        self.partial.coverage.direction(self.weights.is_some() || self.has_hubs())
    }

    pub(crate) fn rows(&self) -> u32 {
        if self.is_whole() { self.states } else { self.partial.roots }
    }

    pub(crate) fn packing(&self) -> Packing {
        Packing { bytes: self.cell_width as usize, slot_bits: self.slot_bits }
    }

    #[inline]
    pub(crate) fn entry_packing(&self) -> EntryPacking {
        EntryPacking { bytes: self.cell_width as usize, hub_bits: self.slot_bits }
    }

    /// The largest cost that the table holds, and that a path of such a graph could have.
    #[inline]
    pub(crate) fn max_cost(&self) -> u64 {
        let of_a_path = match self.weights {
            None => u64::from(self.states) - 1,
            Some(_) => self.scale().cost(self.max_units() + 1) - 1,
        };
        if self.has_hubs() { of_a_path } else { self.packing().max_cost().min(of_a_path) }
    }

    /// The most units that a move or a path may weigh.
    #[inline]
    pub(crate) fn max_units(&self) -> u64 {
        MAX_DISTANCE_UNITS.min(self.scale().units(MAX_COST))
    }

    pub(crate) fn encode(&self) -> Result<[u8; HEADER_BYTES]> {
        let (version, mut bytes) = (self.version(), [0; HEADER_BYTES]);
        bytes[..MAGIC.len()].copy_from_slice(MAGIC);
        bytes[MAGIC.len()..FIELDS_AT].copy_from_slice(&version.to_le_bytes());
        let later = LaterFields {
            has_weights: u32::from(version > 3 && self.weights.is_some()),
            roads: if version > 3 { self.roads } else { RoadFields::default() },
            decimals: self.scale().decimals,
            free_bits: self.scale().free_bits,
            checksums_checksum: if version > 2 { self.checksums_checksum } else { 0 },
            root_kind: if version > 1 { 1 + self.direction() as u32 } else { 0 },
            roots: self.partial.roots,
            rank_width: if version > 1 { self.partial.rank_width } else { 0 },
        };
        encode_into_slice(self, &mut bytes[FIELDS_AT..LATER_FIELDS_AT], codec())
            .and_then(|_| encode_into_slice(later, &mut bytes[LATER_FIELDS_AT..], codec()))
            .map_err(|_| Error::bad("the table's name is too long"))?;
        let checksum = crc32fast::hash(&bytes[..CHECKSUM_AT]);
        bytes[CHECKSUM_AT..].copy_from_slice(&checksum.to_le_bytes());
        Ok(bytes)
    }

    /// The format version of `file`, which decides how all the rest is read.
    pub(crate) fn version_of(file: &[u8]) -> Result<u32, Damage> {
        if file.starts_with(LFS_POINTER) {
            return Err(Damage::LfsPointer);
        }
        if !MAGIC.starts_with(&file[..file.len().min(MAGIC.len())]) {
            return Err(Damage::NotATable);
        }
        let version = file.get(MAGIC.len()..).and_then(|rest| rest.first_chunk());
        version.map(|bytes| u32::from_le_bytes(*bytes)).ok_or_else(|| too_short(file))
    }

    pub(crate) fn decode(file: &[u8]) -> Result<Self, Damage> {
        let bytes = file.get(..HEADER_BYTES).ok_or_else(|| too_short(file))?;
        let (covered, checksum) = bytes.split_at(CHECKSUM_AT);
        if crc32fast::hash(covered).to_le_bytes() != checksum {
            return Err(Damage::Checksum { part: "header", offset: 0 });
        }
        let (Ok((first, _)), Ok((later, _))) = (
            decode_from_slice::<Self, _>(&covered[FIELDS_AT..LATER_FIELDS_AT], codec()),
            decode_from_slice::<LaterFields, _>(&covered[LATER_FIELDS_AT..], codec()),
        ) else {
            return Err(Damage::Malformed("its header cannot be decoded"));
        };
        let LaterFields {
            roads, decimals, free_bits, checksums_checksum, roots, rank_width, ..
        } = later;
        let has_weights = later.has_weights == 1 || Self::version_of(file)? == 3;
        let coverage = match (roots, later.root_kind) {
            (0, _) => Coverage::Whole,
            (_, 1) => Coverage::Sources,
            _ => Coverage::Targets,
        };
        let header = Self {
            partial: Partial { coverage, roots, rank_width },
            weights: has_weights.then_some(Scale { decimals, free_bits }),
            checksums_checksum,
            roads,
            ..first
        };
        // A table has just one header, which settles its version and every byte that it does not use.
        let is_sound = header.is_in_range() && header.encode().is_ok_and(|own| own == bytes);
        is_sound.then_some(header).ok_or(OUT_OF_RANGE)
    }

    /// Within these ranges no 64-bit arithmetic on the fields overflows.
    fn is_in_range(&self) -> bool {
        let texts = if self.label_kind == LabelKind::Number { 0 } else { self.states };
        let holds = |count: u32, bytes: u32| {
            u64::from(bytes)
                <= (u64::from(count) * MAX_LABEL_BYTES as u64).min(MAX_TEXT_BYTES as u64)
        };
        let (most_states, most_moves) = match self.is_whole() && !self.has_hubs() {
            true => (MAX_WHOLE_STATES, MAX_WHOLE_MOVES),
            false => (MAX_STATES, MAX_MOVES),
        };
        let widest_rank = if self.direction() == Direction::Forward { 4 } else { 0 };
        let RoadFields { zones, second_costs, cost_text_bytes, guide_text_bytes, .. } = self.roads;
        (1..=most_states).contains(&(self.states as usize))
            && self.rows() <= self.states
            && self.moves as usize <= most_moves
            && self.partial.rank_width <= widest_rank
            && self.names as usize <= MAX_NAMES
            && zones <= self.states
            && second_costs <= MAX_SECOND_COSTS
            && holds(texts, self.label_text_bytes)
            && holds(texts.div_ceil(GUIDE_STEP as u32), guide_text_bytes)
            && holds(self.names, self.name_text_bytes)
            && holds(second_costs, cost_text_bytes)
            && if self.has_hubs() { self.hubs_are_in_range() } else { self.cells_are_in_range() }
            && self.scale().decimals <= MAX_DECIMALS
            && self.scale().free_bits <= self.states.ilog2() + 1
            && (self.default_answer == DefaultAnswer::Distance || self.names > 0)
            && crate::label::flaw(&self.puzzle).is_none()
    }

    fn cells_are_in_range(&self) -> bool {
        (matches!(self.cell_width, 1 | 2 | 4) || (self.cell_width == 8 && self.weights.is_some()))
            && self.slot_bits < (8 * self.cell_width).min(u32::BITS)
            && self.roads.entries == 0
    }

    fn hubs_are_in_range(&self) -> bool {
        self.is_whole()
            && [self.states, 2 * self.states].contains(&self.roads.hub_lists)
            && ENTRY_WIDTHS.contains(&self.cell_width)
            && self.slot_bits == EntryPacking::narrowest(self.states + self.roads.zones, 0).hub_bits
    }
}

fn too_short(file: &[u8]) -> Damage {
    Damage::Truncated { expected: HEADER_BYTES as u64, found: file.len() as u64 }
}

/// The numbers that a header stores for its enums. serde could derive them, but its message for a
/// bad one would link float formatting into `hopq`.
mod variant {
    use serde::de::Error;
    use serde::{Deserialize, Deserializer, Serializer};

    use super::{DefaultAnswer, LabelKind};

    pub(super) trait Numbered: Copy + PartialEq + 'static {
        /// Every variant, at the place that is its number.
        const ALL: &[Self];
    }

    impl Numbered for LabelKind {
        const ALL: &[Self] = &[Self::Number, Self::Text, Self::Folded];
    }

    impl Numbered for DefaultAnswer {
        const ALL: &[Self] = &[Self::Distance, Self::Moves];
    }

    pub(super) fn serialize<T: Numbered, S: Serializer>(
        value: &T,
        to: S,
    ) -> Result<S::Ok, S::Error> {
        to.serialize_u32(T::ALL.iter().take_while(|&other| other != value).count() as u32)
    }

    pub(super) fn deserialize<'a, T: Numbered, D: Deserializer<'a>>(
        from: D,
    ) -> Result<T, D::Error> {
        let variant = T::ALL.get(u32::deserialize(from)? as usize);
        variant.copied().ok_or_else(|| D::Error::custom("no variant has this number"))
    }
}
