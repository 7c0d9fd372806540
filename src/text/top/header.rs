//! Decides which of the first rows is the header, and which columns are the ends.
//!
//! Any word can be a label, so a row is a header only when the states, or the rows around it, agree.

use super::{Row, States, Top};
use crate::error::{Problem, Result};
use crate::limits::MAX_TITLE_LINES;
use crate::text::columns::{known, plain_name};
use crate::text::fields::{Field, Separator};
use crate::text::header::{
    Ends, Sign, has_index, is_end_word, known_pairs, named_pairs, names_no_end, usual_pair,
    words_of,
};
use crate::text::{Column, ColumnChoice, number};

/// What a list's one column may be called, beside the names of ends.
const LABEL_NAMES: &str = "word words term token lemma state label node root id zone zones";
/// What a column of a puzzle's states may be called, beside the names of a source.
const STATE_NAMES: &str = "scramble scrambles state states position positions alg algorithm";

pub(super) fn is_among(names: &str, name: &Field) -> bool {
    let name = plain_name(&name.bytes);
    names.split(' ').any(|known| known == name)
}

impl Top<'_> {
    /// The ends that the user chose, or the one pair that `header` names.
    pub(crate) fn named_ends(&self, header: Option<&Row>) -> Result<Option<Ends>> {
        let names = header.map_or(&[][..], |header| &header.fields);
        if let Some(choice) = self.given.columns {
            let line = header.or(self.rows.first()).map_or(1, |row| row.line);
            return choice.ends(names).map(Some).map_err(|error| error.on_line(&self.file, line));
        }
        if let Some((Sign::Known, ends)) = header.and_then(|header| header.sign)
            && known_pairs(names).is_empty()
        {
            return Ok(Some(ends));
        }
        let mut pairs = named_pairs(names);
        if let Some(first) = self.below(header).first().filter(|_| names.len() > 2) {
            let is_state = |&column: &usize| {
                let cell = first.fields.get(column);
                self.given.states.zip(cell).is_some_and(|(states, cell)| states.has(cell))
            };
            let are_states = |ends: &Ends| ends.iter().all(is_state);
            let has_states = pairs.iter().any(are_states);
            let are_times = |ends: &Ends| ends.iter().all(|&end| number::is_time(first.cell(end)));
            pairs.retain(|ends| if has_states { are_states(ends) } else { !are_times(ends) });
        }
        Ok(if let [only] = pairs[..] { Some(only) } else { None })
    }

    /// The ends, where nothing names them: the two of `width` columns that are left once an index
    /// and those of `set_aside` are gone.
    pub(crate) fn ends_left(
        header: &[Field],
        width: usize,
        set_aside: &[usize],
    ) -> Result<Ends, Problem> {
        let mut left: Vec<_> = (usize::from(has_index(header))..width).collect();
        if left.len() > 2 {
            left.retain(|column| !set_aside.contains(column));
        }
        let name = |column: usize| header.get(column).map_or(&[][..], Field::as_ref);
        left.retain(|&column| !names_no_end(name(column)));
        let speaks_of =
            |column, side| words_of(name(column)).iter().any(|word| is_end_word(word, side));
        if matches!(left[..], [first, second] if speaks_of(first, 1) && speaks_of(second, 0)) {
            left.reverse();
        }
        left.try_into().map_err(|_| {
            let problem = match (header.len(), named_pairs(header).len()) {
                (0, _) => {
                    &format!("nothing says which of {width} columns are the source and the target")
                }
                (_, 2..) => "the header names more than one source and target",
                _ => "the header does not say which columns are the source and the target",
            };
            Problem::new(format!("{problem}; {}", known(header)))
        })
    }

    pub(super) fn awaits_names(&self) -> bool {
        self.given.columns.is_some_and(ColumnChoice::needs_header)
    }

    pub(super) fn has_wanted_name(&self, row: &Row) -> bool {
        let is_there =
            |name: &&Column| matches!(name, Column::Name(_)) && name.resolve(&row.fields).is_ok();
        self.given.wanted.iter().any(is_there)
    }

    /// The place of the row with chosen or well-known names. A sentence gives way to any other.
    pub(super) fn named_row(&self) -> Option<usize> {
        let rows = &self.rows[..self.rows.len() - usize::from(self.ends_in_query)];
        let is_title = |row: &Row| row.may_be_sentence() && known_pairs(&row.fields).len() > 1;
        let is_named = |&place: &usize| {
            rows[place].has_sign(Sign::Known) && (self.awaits_names() || !is_title(&rows[place]))
        };
        let mut named = (0..rows.len().min(MAX_TITLE_LINES)).filter(is_named);
        named.clone().find(|&place| !rows[place].may_be_sentence()).or(named.next_back())
    }

    /// Where no row has the names that were chosen, the one whose own the refusal should list.
    pub(super) fn widest_row(&self) -> Option<&Row> {
        self.rows.iter().rev().max_by_key(|row| row.fields.len()).filter(|_| self.awaits_names())
    }

    /// The last comment as a header, if it fits the `first` row and its names are needed.
    pub(super) fn commented_header_above(&self, first: &Row) -> Option<Row> {
        let (text, line) = self.comments.last()?;
        let row = self.split(text, *line, (0, 0));
        let (Sign::Known, ends) = row.sign? else { return None };
        let width = row.fields.len();
        let is_unusual = self.given.columns.is_none() && (width > 3 || width > 2 && ends != [0, 1]);
        let fits = row.separator != Separator::Blanks && width == first.fields.len();
        let has_own = first.has_sign(Sign::Paired) && !first.fields.iter().any(number::is_whole);
        let is_needed = is_unusual || self.awaits_names() || self.has_wanted_name(&row);
        (is_needed && fits && !has_own).then_some(row)
    }

    /// The column of `row` that has a name such as `scramble`, or else a source's, and that of a
    /// target. With none for targets, the first is both.
    pub(super) fn state_columns(&self, row: &Row) -> Option<Ends> {
        let end = |side| row.fields.iter().position(|name| usual_pair(name, side).is_some());
        let source = row.fields.iter().position(|name| is_among(STATE_NAMES, name)).or(end(0))?;
        let is_sentence = row.separator == Separator::Blanks && row.fields.len() > 1;
        (!is_sentence).then(|| [source, end(1).unwrap_or(source)])
    }

    /// The first lone cell of a list, if it is a name that is no state, above other rows.
    pub(crate) fn roots_header(&self) -> Option<&Row> {
        let first = self.rows.split_last()?.1.iter().find(|row| row.fields.len() == 1)?;
        let name = &first.fields[0];
        let is_end = usual_pair(name, 0).or(usual_pair(name, 1)).is_some();
        (is_end || is_among(LABEL_NAMES, name)).then_some(first)
    }

    /// The header above queries.
    #[cfg(feature = "query")]
    pub(crate) fn queries_header(&self, states: &dyn States) -> Option<&Row> {
        let rows = &self.rows[..self.rows.len() - usize::from(self.ends_in_query)];
        let is_header = |first: &&Row| {
            let (width, Some((sign, _))) = (first.fields.len(), first.sign) else { return false };
            // Two words could be a mistyped query, so they must stand right above one, and alone.
            let is_alone = self.ends_in_query && self.rows.len() == 2 && self.count.is_none();
            sign == Sign::Paired && width > 2
                || has_index(&first.fields) && width == 3
                || is_alone
                    && sign.stands_over(states.are_numbers())
                    && (width == 2 || self.given.columns.is_some())
        };
        (self.named_row().map(|place| &rows[place]))
            .or(self.commented_header.as_ref())
            .or(rows.first().filter(is_header))
            .or(self.widest_row())
    }

    /// Whether `row`, which comes next, is a query: a good one, or a bad one that is no title.
    pub(super) fn is_query(&self, row: &Row, is_good: bool, states: &dyn States) -> bool {
        let mut above = self.rows.iter().rev().chain(&self.commented_header);
        let header = above.find(|row| {
            row.sign.is_some_and(|(sign, _)| sign <= Sign::Paired || row.cell(0).is_empty())
        });
        let chosen = self.given.columns.and_then(|choice| choice.ends(&[]).ok());
        let ends = match chosen.or(header.and_then(|header| Some(header.sign?.1))) {
            Some(ends) => ends,
            None if self.awaits_names() => return false,
            None if is_good || self.given.target_is_optional => return is_good,
            None => [0, 1],
        };
        let is_pair = header.is_none() && self.given.columns.is_none();
        let has_width = !is_pair || row.fields.len() == 2;
        let cells = ends.iter().filter_map(|&column| row.fields.get(column));
        let found = cells.clone().filter(|cell| states.has(cell)).count();
        let resembles_number = |cell: &Field| number::resembles(&cell.bytes);
        // Under a header with several pairs of names, any full row shows which are states.
        let fills_wide_header = header.is_some_and(|header| {
            header.fields.len() > 3
                && header.fields.len() == row.fields.len()
                && row.fields.iter().any(|cell| states.has(cell))
        });
        match row.sign {
            _ if found == 2 && has_width => true,
            // Where `from` is a state, `dest from` is a query with a mistake in it.
            Some((Sign::Known, [1, 0])) if found == 1 && row.fields.len() == 2 => {
                row.separator == Separator::Blanks
                    && usual_pair(&row.fields[1], 0) != usual_pair(&row.fields[0], 1)
            }
            Some((Sign::Known, _)) => false,
            Some(_) if self.rows.is_empty() && row.cell(0).is_empty() && is_pair => false,
            Some((sign, _))
                if found == 0 && sign.stands_over(states.are_numbers()) && header.is_none() =>
            {
                false
            }
            _ if fills_wide_header => true,
            _ if !states.are_numbers() => found > 0 && has_width,
            _ if row.fields.len() > 1 && row.fields.iter().all(resembles_number) => true,
            _ => !is_pair && cells.filter(|cell| resembles_number(cell)).count() == 2,
        }
    }
}
