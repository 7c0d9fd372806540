//! Looks pairs up and writes their answers.

use super::row::{Row, Style};
use super::{Format, Show, spell};
use crate::error::Result;
use crate::label::{Pair, Texts};
use crate::route::{Pathfinder, Routes};
use crate::table::TableRef;

/// What stands between the moves of an answer.
pub(crate) fn move_gap(names: Texts) -> &'static str {
    if names.iter().all(|name| name.chars().nth(1).is_none()) { "" } else { " " }
}

pub(crate) struct Renderer {
    style: Style,
    move_gap: &'static str,
    routes: Routes,
}

impl Renderer {
    pub(crate) fn new(table: &TableRef, style: Style) -> Self {
        Self { style, move_gap: move_gap(table.guarded().names()), routes: Routes::default() }
    }

    pub(crate) fn large_batch(&self) -> Option<usize> {
        None
    }

    /// Appends the answers to the first pairs, at least one, and says how many those were.
    pub(crate) fn render(
        &mut self,
        table: &TableRef,
        pairs: &[Pair],
        out: &mut Vec<u8>,
    ) -> Result<usize> {
        let index = table.index()?;
        table.find_routes(pairs, &mut self.routes)?;
        for (&pair, route) in pairs.iter().zip(self.routes.iter(index.names)) {
            let distance = route.map(|route| route.distance());
            if let (Show::Distance, Format::Text) = (self.style.show, self.style.format) {
                match distance {
                    Some(distance) => spell::number(out, distance.into()),
                    None => out.extend(super::row::IMPOSSIBLE.bytes()),
                }
            }
            let mut row = Row::start(out, self.style, &index, pair, distance);
            match self.style.show {
                Show::Distance => {}
                Show::Predecessor => row.predecessor(
                    &index,
                    route.map(|route| route.states.iter().nth_back(1).copied().map(crate::State)),
                ),
                _ => row.route(&index, route, self.move_gap),
            }
            row.finish();
        }
        Ok(self.routes.distances.len())
    }
}
