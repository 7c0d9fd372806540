//! Stores a choice as its place in a list.
//!
//! serde's own error for an unknown variant would link its formatting of floats into `hopq`.

use serde::{Deserialize, Deserializer, Serializer, de};

use super::Coverage;
use super::header::DefaultAnswer;
use crate::label::LabelKind;

pub(super) trait Coded: Copy + PartialEq + 'static {
    /// The order is the format.
    const ALL: &[Self];
}

impl Coded for Coverage {
    const ALL: &[Self] = &[Self::Whole, Self::Sources, Self::Targets];
}

impl Coded for DefaultAnswer {
    const ALL: &[Self] = &[Self::Distance, Self::Moves];
}

impl Coded for LabelKind {
    const ALL: &[Self] = &[Self::Number, Self::Text, Self::Folded];
}

pub(super) fn serialize<T: Coded, S: Serializer>(choice: &T, to: S) -> Result<S::Ok, S::Error> {
    to.serialize_u32(T::ALL.iter().take_while(|other| *other != choice).count() as u32)
}

pub(super) fn deserialize<'de, T: Coded, D: Deserializer<'de>>(from: D) -> Result<T, D::Error> {
    let choice = T::ALL.get(u32::deserialize(from)? as usize);
    choice.copied().ok_or_else(|| de::Error::custom("unknown code"))
}
