//! The first 256 bytes of a table: magic, version, header and their checksum.
//!
//! Only this module uses bincode. The crate is unmaintained, but its wire format is specified and
//! `docs/format.md` spells out the bytes, so another codec can take its place here.

use bincode::config::Config;
use serde::{Deserialize, Serialize};

use super::cell::Packing;
use crate::error::{Damage, Error, Result};
use crate::limits::{MAX_LABEL_BYTES, MAX_MOVES, MAX_NAMES, MAX_STATES};

pub(crate) const VERSION: u32 = 1;
pub(crate) const HEADER_BYTES: usize = 256;
const MAGIC: &[u8; 8] = b"\x89HOP\r\n\x1a\n";
const FIELDS_AT: usize = 12;
const CHECKSUM_AT: usize = HEADER_BYTES - 4;
const LFS_POINTER: &[u8] = b"version https://git-lfs";

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(try_from = "u32")]
pub(crate) enum LabelKind {
    Number,
    Text,
    /// Text whose case is folded, in queries too.
    Folded,
}

/// What a query shows unless told otherwise.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(try_from = "u32")]
pub(crate) enum DefaultAnswer {
    Distance,
    Moves,
}

// serde's own error for an unknown variant would link its formatting of floats into `hopq`.
fn variant<T: Copy>(all: &[T], code: u32) -> Result<T, &'static str> {
    all.get(code as usize).copied().ok_or("unknown code")
}

impl TryFrom<u32> for LabelKind {
    type Error = &'static str;

    fn try_from(code: u32) -> Result<Self, Self::Error> {
        variant(&[Self::Number, Self::Text, Self::Folded], code)
    }
}

impl TryFrom<u32> for DefaultAnswer {
    type Error = &'static str;

    fn try_from(code: u32) -> Result<Self, Self::Error> {
        variant(&[Self::Distance, Self::Moves], code)
    }
}

/// The order and types of the fields are the format.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Header {
    pub states: u32,
    pub moves: u32,
    pub names: u32,
    pub label_kind: LabelKind,
    pub label_text_bytes: u32,
    pub name_text_bytes: u32,
    pub cell_bytes: u32,
    pub slot_bits: u32,
    pub default_answer: DefaultAnswer,
    pub index_checksum: u32,
    pub puzzle: String,
}

fn codec() -> impl Config {
    bincode::config::standard()
        .with_little_endian()
        .with_fixed_int_encoding()
        .with_limit::<{ CHECKSUM_AT - FIELDS_AT }>()
}

impl Header {
    pub(crate) fn encode(&self) -> Result<[u8; HEADER_BYTES]> {
        let mut bytes = [0; HEADER_BYTES];
        bytes[..MAGIC.len()].copy_from_slice(MAGIC);
        bytes[MAGIC.len()..FIELDS_AT].copy_from_slice(&VERSION.to_le_bytes());
        bincode::serde::encode_into_slice(self, &mut bytes[FIELDS_AT..CHECKSUM_AT], codec())
            .map_err(|_| Error::Invalid("the puzzle's name is too long for a table".into()))?;
        let checksum = crc32fast::hash(&bytes[..CHECKSUM_AT]);
        bytes[CHECKSUM_AT..].copy_from_slice(&checksum.to_le_bytes());
        Ok(bytes)
    }

    /// The format version of `file`, which decides how all the rest is read.
    pub(crate) fn version(file: &[u8]) -> Result<u32, Damage> {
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
        let fields = &covered[FIELDS_AT..];
        let (header, length): (Self, _) = bincode::serde::decode_from_slice(fields, codec())
            .map_err(|_| Damage::Malformed("its header cannot be decoded"))?;
        if Self::version(file)? != VERSION || fields[length..].iter().any(|&byte| byte != 0) {
            return Err(Damage::Malformed("its header has a false version or padding"));
        }
        if !header.is_in_range() {
            return Err(Damage::Malformed("a field of its header is out of range"));
        }
        Ok(header)
    }

    pub(crate) fn packing(&self) -> Packing {
        Packing { bytes: self.cell_bytes as usize, slot_bits: self.slot_bits }
    }

    /// Within these ranges no arithmetic on the fields overflows.
    fn is_in_range(&self) -> bool {
        let texts = if self.label_kind == LabelKind::Number { 0 } else { self.states };
        let holds =
            |count: u32, bytes: u32| u64::from(bytes) <= u64::from(count) * MAX_LABEL_BYTES as u64;
        (1..=MAX_STATES).contains(&(self.states as usize))
            && self.moves as usize <= MAX_MOVES
            && self.names as usize <= MAX_NAMES
            && holds(texts, self.label_text_bytes)
            && holds(self.names, self.name_text_bytes)
            && matches!(self.cell_bytes, 1 | 2 | 4)
            && self.slot_bits < 8 * self.cell_bytes
            && (self.default_answer == DefaultAnswer::Distance || self.names > 0)
            && crate::label::flaw(&self.puzzle).is_none()
    }
}

fn too_short(file: &[u8]) -> Damage {
    Damage::Truncated { expected: HEADER_BYTES as u64, found: file.len() as u64 }
}
