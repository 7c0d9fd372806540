//! Settles, from the top of a file of rows, how each row is split and what its columns are for.

use hashbrown::HashSet;

use super::line::Hashtags;
use crate::error::{Problem, Result};
use crate::import::collector::Collector;
use crate::import::direction::{self, FEWEST_EDGES};
use crate::import::head::{is_any, is_shape};
use crate::import::options::EdgeList;
use crate::import::report::{at, has_times};
use crate::import::roles::{self, Roles};
use crate::text::columns::as_option;
use crate::text::fields::{Field, Separator};
use crate::text::header::{
    Columns, Ends, MOVE_NAME, has_index, names_weights, only_count, words_of,
};
use crate::text::record::Multiline;
use crate::text::top::{Row, Top, owned_fields};
use crate::text::{Column, networkx, number};

/// The keys of networkx's dictionaries that can be chosen.
const MOST_KEYS: usize = 100;
/// A column with one of these in its name, as in `link_id`, is about the edge and is no end.
const EDGE_WORDS: &str = "link edge arc way segment row";

pub(super) struct RowLayout<'a> {
    pub header: Option<&'a Row>,
    /// Whether the header could be an edge after all, and whether it names its columns.
    pub header_is_guess: bool,
    pub has_names: bool,
    /// Whether the top of the file leaves no doubt that its rows are edges.
    pub is_declared: bool,
    pub separator: Separator,
    /// The first rows below any header.
    pub rows: Vec<Row>,
    /// The most fields in the header or in those rows.
    pub width: usize,
    pub columns: Columns,
    /// The cells that come before any comment.
    pub needed: usize,
    /// The keys of networkx's dictionaries. Their places come after those of all the columns.
    keys: Vec<String>,
    first_key: usize,
}

impl<'a> RowLayout<'a> {
    /// `None` if the rows cannot be read until the user has answered a question. A file
    /// `is_declared` if its comments give its direction.
    pub(super) fn settle(
        top: &'a Top,
        is_declared: bool,
        out: &mut Collector,
    ) -> Result<Option<Self>> {
        let Some(first) = top.rows.first() else {
            Hashtags::above(top).review(Separator::Blanks, Some(2), out);
            return Ok(None);
        };
        let options = out.options;
        let found = top.edges_header();
        let (header, header_is_guess) =
            (found.as_ref().map(|own| own.row), found.as_ref().is_some_and(|own| own.is_guess));
        out.notes.questions.extend(found.and_then(|found| found.question));
        let names = header.map_or(&[][..], |row| &row.fields);
        // pandas' `0,1,2` and a contest's `N M` name nothing, and nor does a title.
        let has_names = names.len() > 1
            && !only_count(names)
            && !names.iter().all(number::is_whole)
            && !header.is_some_and(|header| header.is_title_of(top.below(Some(header))));
        let has_places = header.is_some() || options.columns.is_some() || options.weight.is_some();
        let separator = match header {
            Some(header) if has_names || has_index(names) => header.separator.for_columns(),
            _ => separator_of(top.below(header), has_places).unwrap_or(first.separator),
        };
        let mut rows = top.below(header).to_vec();
        for row in rows.iter_mut().filter(|row| row.text.contains(&separator.byte())) {
            row.fields = owned_fields(&row.text, separator);
        }
        let widest = rows.iter().map(|row| row.fields.len()).max().unwrap_or(0);
        let mut layout = Self {
            header,
            header_is_guess,
            has_names,
            is_declared,
            separator,
            rows,
            width: if has_names { names.len() } else { widest.max(2) },
            columns: Columns::PAIR,
            needed: 2,
            keys: Vec::new(),
            first_key: usize::MAX,
        };
        let line = header.unwrap_or(first).line;
        let is_settled =
            layout.assign(top, line, out).map_err(|error| error.on_line(top.file(), line))?;
        Ok(is_settled.then_some(layout))
    }

    /// Gives each column its role, and says whether the ends are among them.
    fn assign(&mut self, top: &Top, line: u64, out: &mut Collector) -> Result<bool> {
        let (options, names) = (out.options, self.header.map_or(&[][..], |row| &row.fields));
        let named = self.header.filter(|_| self.has_names || options.columns.is_some());
        let named_ends = top.named_ends(named)?;
        let ends = named_ends.or_else(|| Top::ends_left(names, self.width, &[]).ok());
        let mut roles = self.roles(ends, options);
        roles.choose(options, &mut out.notes)?;
        out.direction_is_open = !self.is_declared
            && !options.gives_direction()
            && !roles.find_direction(|place| self.cells(place), options, line, &mut out.notes);
        // Gephi writes the times of an edge as `<[2000, 2005]>`.
        let is_timed = |row: &&Row| row.fields.iter().any(|cell| cell.bytes.starts_with(b"<["));
        if let Some(row) = self.rows.iter().find(is_timed).filter(|_| !options.ignore_times) {
            out.notes.ask(has_times(row.line));
        }
        let mut set_aside = roles.used();
        set_aside.extend(roles.own.iter().copied().chain(roles.suspects()));
        // With no names, no one can tell which of many columns a weight leaves.
        set_aside.retain(|_| self.has_names || self.width <= 3 + usize::from(has_index(names)));
        let ends = ends.map_or_else(|| Top::ends_left(names, self.width, &set_aside), Ok);
        let has_shape = |row: &Row| row.fields.iter().any(|cell| is_shape(&cell.bytes));
        if named_ends.is_none() && self.rows.iter().take(2).any(has_shape) {
            let problem =
                Problem::new("lines in WKT are not read, and no two columns are named as ends");
            return Err(problem.set("columns", "S,T", "if two are the ends").into());
        }
        let advice = self.likeliest_ends(&roles, &set_aside);
        (out.roles, out.labels_are_open) = (roles, true);
        let [source, target] = match ends {
            Ok(ends) if !self.may_be_adjacency(out.options) => ends,
            ends => {
                self.ask_for_ends(ends.err(), advice, line, out);
                return Ok(false);
            }
        };
        out.roles.ends = vec![source, target];
        let used = out.roles.used().into_iter().filter(|&place| place < self.first_key);
        let last_used = used.max().unwrap_or(1);
        self.needed = if self.has_names { self.width } else { last_used + 1 };
        let count = match options.columns {
            _ if self.has_names => self.width.max(last_used + 1),
            Some(_) => usize::MAX,
            None => self.width.max(3),
        };
        self.columns = Columns { source, target, count };
        self.describe(out);
        Ok(true)
    }

    /// The names of the columns and of any dictionaries' keys, and the file's own weights.
    fn roles(&mut self, ends: Option<Ends>, options: &EdgeList) -> Roles {
        let header = self.header.map_or(&[][..], |row| &row.fields);
        let is_name = |column: &&Column| matches!(column, Column::Name(_));
        let keeps_names = self.has_names || options.wanted().iter().any(is_name);
        let mut names: Vec<_> = header.iter().filter(|_| keeps_names).map(Field::text).collect();
        let mut own: Vec<_> =
            (0..names.len()).filter(|&at| names_weights(names[at].as_bytes())).collect();
        let third = 2 + usize::from(has_index(header));
        let is_free = options.columns.is_none()
            || options.weighted && ends.is_some_and(|ends| !ends.contains(&third));
        own.extend(
            (!self.has_names && is_free && self.has_weights_in(third, options)).then_some(third),
        );
        self.keys = self.dictionary_keys(options);
        self.keys.retain(|key| !names.contains(key));
        if !self.keys.is_empty() {
            let chosen =
                options.columns.iter().flat_map(|choice| &choice.0).chain(options.wanted());
            let places = chosen.filter_map(|column| column.resolve(&names).ok());
            self.first_key =
                places.fold(self.width.max(third + 1), |most, place| most.max(place + 1));
            names.resize(self.first_key, String::new());
            names.extend(self.keys.iter().cloned());
            // A key is the file's own weight only where no column is.
            if own.iter().all(|&place| place >= self.width) {
                let key = self.keys.iter().position(|key| key == "weight");
                own.splice(..0, key.map(|key| self.first_key + key));
            }
        }
        let ends = ends.map_or(Vec::new(), Vec::from);
        let mut roles = Roles { names, own, ends, ..Roles::default() };
        roles.move_name = roles.place_of(MOVE_NAME).filter(|&place| place < self.first_key);
        roles
    }

    /// Whether the `third` of columns with no names is the last and has numbers, or may turn up
    /// with a weight that nobody asked for.
    fn has_weights_in(&self, third: usize, options: &EdgeList) -> bool {
        if self.width != third + 1 {
            return self.width == third && !options.weighted;
        }
        let is_number = |cell: &[u8]| number::may_be_measure(cell) && !number::is_time(cell);
        // Where weights are taken, a later cell that is no number is refused as a weight.
        let judged = if options.weighted { 1 } else { self.rows.len() };
        self.rows.iter().take(judged).all(|row| is_number(row.cell(third)))
            && (options.labels.is_some() || !self.has_kinds(third - 2, third - 1))
    }

    /// The keys of the dictionaries in the first rows, and `weight`, which a later row may have.
    fn dictionary_keys(&self, options: &EdgeList) -> Vec<String> {
        if self.header.is_some() && self.separator != Separator::Blanks {
            return Vec::new();
        }
        let dictionaries =
            self.rows.iter().filter_map(|row| networkx::split_dictionary(&row.text).1);
        let may_have_weight = dictionaries.clone().next().is_some()
            || !options.weighted && options.wanted().is_empty();
        let mut keys = Vec::from_iter(may_have_weight.then(|| "weight".to_string()));
        for (key, _) in dictionaries.flat_map(networkx::attributes) {
            if keys.len() < MOST_KEYS && !keys.iter().any(|known| known.as_bytes() == key) {
                keys.push(String::from_utf8_lossy(key).into());
            }
        }
        keys
    }

    /// Whether one of two columns has numbers and the other a few words, as in `1 likes 2`. As
    /// labels the words would be refused, so it is the columns that are in question.
    fn has_kinds(&self, one: usize, other: usize) -> bool {
        let cells = |column| self.rows.iter().map(move |row| row.cell(column));
        let variety = |column| cells(column).collect::<HashSet<_>>().len();
        [[one, other], [other, one]].into_iter().any(|[words, numbers]| {
            cells(numbers).all(|cell| number::plain(cell).is_some())
                && !cells(words).any(number::may_be_measure)
                && variety(words) < variety(numbers)
        })
    }

    /// Whether rows with no names are of several lengths, each with a source of its own.
    fn may_be_adjacency(&self, options: &EdgeList) -> bool {
        let rows = &self.rows;
        let sources: HashSet<_> = rows.iter().map(|row| row.cell(0)).collect();
        // A lone cell above even rows is a title.
        let has_title = rows.first().is_some_and(|row| row.fields.len() == 1);
        let lengths: HashSet<_> =
            rows.iter().skip(has_title.into()).map(|row| row.fields.len()).collect();
        let further = || rows.iter().flat_map(|row| row.fields.iter().skip(2)).map(Field::as_ref);
        let is_label = |cell| number::decimal(cell).is_none() || number::plain(cell).is_some();
        !self.has_names
            && options.columns.is_none()
            && options.input_format.is_none()
            && !options.weighted
            && lengths.len() > 1
            && !lengths.contains(&0)
            && sources.len() == rows.len()
            && further().all(is_label)
            && (lengths.contains(&1) || further().any(|cell| cell != b"1"))
    }

    /// Asks which columns are the ends, and whatever else the first rows show to be open.
    fn ask_for_ends(
        &self,
        problem: Option<Problem>,
        mut advice: String,
        line: u64,
        out: &mut Collector,
    ) {
        let mut question = match problem {
            Some(problem) => Problem { line: Some(line), ..problem },
            None => at(line, "the rows are of several lengths"),
        };
        let may_be_adjacency = self.may_be_adjacency(out.options);
        if may_be_adjacency {
            question = question.pass("adjacency", "if each line is a source and its targets");
            advice = if self.width <= 3 { "1,2".into() } else { advice };
        }
        question = question.set("columns", advice, "to choose the ends");
        // A third cell that is no end elsewhere is likelier to describe an edge.
        let is_end =
            |cell: &[u8]| self.rows.iter().any(|row| cell == row.cell(0) || cell == row.cell(1));
        let has_lone = self.rows.iter().any(|row| row.fields.len() == 1);
        let mut thirds = self.rows.iter().filter_map(|row| row.fields.get(2));
        if !may_be_adjacency
            || self.width <= 3 && !has_lone && !thirds.all(|cell| is_end(&cell.bytes))
        {
            question.remedies.reverse();
            for row in &self.rows {
                out.check_own_weights(row.line, |place| row.cell(place));
            }
        }
        out.notes.questions.insert(0, question);
        if out.direction_is_open && out.roles.move_name.is_none() && self.rows.len() >= FEWEST_EDGES
        {
            let doubt = "nothing says whether the edges go one way or both";
            out.notes.ask(direction::question(Problem::new(doubt)));
        }
    }

    /// What to advise for the option `columns`: the only two that can be ends, or else nothing
    /// that could be followed blindly.
    fn likeliest_ends(&self, roles: &Roles, set_aside: &[usize]) -> String {
        let is_free = |place: &usize| {
            let name = roles.name(*place);
            let names_edges = words_of(name.as_bytes()).iter().any(|word| is_any(word, EDGE_WORDS));
            !set_aside.contains(place)
                && !roles::is_cost(name)
                && !is_any(name, "id")
                && !names_edges
        };
        let free: Vec<_> = (0..self.width.min(16)).filter(is_free).collect();
        // Numbers meet by chance, so they count only where no others are left.
        let is_shared = |row: &Row, one: usize, other: usize| {
            (free.len() == 2 || !number::may_be_measure(row.cell(one)))
                && self
                    .rows
                    .iter()
                    .any(|next| next.line != row.line && next.cell(other) == row.cell(one))
        };
        let pairs = free.iter().flat_map(|&last| {
            free.iter().take_while(move |&&first| first < last).map(move |&first| [first, last])
        });
        let mut shared =
            pairs.filter(|&[one, other]| self.rows.iter().any(|row| is_shared(row, one, other)));
        match (shared.next(), shared.next()) {
            (Some(ends), None) => ends.map(|end| as_option(&roles.names, end)).join(","),
            _ => "S,T".into(),
        }
    }

    fn describe(&self, out: &mut Collector) {
        out.notes.format = match self.separator.byte() {
            b' ' => "edges split at blanks".into(),
            b'\t' => "edges split at tabs".into(),
            byte => format!("edges split at `{}`", char::from(byte)),
        };
        out.notes.say_header(self.header.map(|header| header.line));
        out.weights.separator = self.separator.byte();
        let is_there = |&place: &usize| self.cells(place).iter().any(|cell| !cell.is_empty());
        let keys = (0..self.keys.len()).map(|key| self.first_key + key);
        let present = (0..self.width).chain(keys.filter(is_there));
        // A column with no name before the ends is an index.
        let has_numbers = |place| {
            (place > self.columns.source || !out.roles.name(place).is_empty())
                && self.cells(place).iter().all(|cell| {
                    number::decimal(cell).is_some() || cell.is_empty() && place >= self.first_key
                })
        };
        out.roles.describe("column", present, has_numbers, &mut out.notes);
    }

    /// What a row has at `place`: one of its `fields`, or a value in its `dictionary`.
    #[inline]
    pub(super) fn cell<'r>(
        &self,
        fields: &'r [Field],
        dictionary: Option<&'r [u8]>,
        place: usize,
    ) -> &'r [u8] {
        match place.checked_sub(self.first_key).and_then(|key| self.keys.get(key)) {
            None => fields.get(place).map_or(b"", Field::as_ref),
            Some(key) => {
                let mut attributes = dictionary.into_iter().flat_map(networkx::attributes);
                attributes.find(|(own, _)| *own == key.as_bytes()).map_or(b"", |(_, value)| value)
            }
        }
    }

    /// What the first rows have at `place`.
    fn cells(&self, place: usize) -> Vec<Vec<u8>> {
        let cell = |row: &Row| {
            let dictionary =
                (place >= self.first_key).then(|| networkx::split_dictionary(&row.text));
            self.cell(&row.fields, dictionary.and_then(|parts| parts.1), place).to_vec()
        };
        self.rows.iter().map(cell).collect()
    }

    pub(super) fn multiline(&self) -> Option<Multiline> {
        let may_have_text = self.has_names || self.columns.count == usize::MAX;
        let columns = Columns { count: self.columns.count.min(1 << 10), ..self.columns };
        Multiline::beside(columns, self.separator.byte())
            .filter(|_| may_have_text && self.separator != Separator::Blanks)
    }
}

/// The separator of `rows` that no header stands above: that of the first with two cells, unless
/// the others show it to be part of a label. Where columns `have_places`, each tab ends a cell.
fn separator_of(rows: &[Row], have_places: bool) -> Option<Separator> {
    let all_have =
        |byte: u8| rows.iter().all(|row| row.text.contains(&byte) || row.fields.len() < 2);
    let are_numbers = |row: &Row| row.text.iter().all(|byte| b"0123456789.-+eE \t".contains(byte));
    let has_spaces = |row: &Row| row.text.trim_ascii().contains(&b' ');
    Some(match rows.iter().find(|row| row.fields.len() > 1)?.separator {
        Separator::Byte(b';') if !all_have(b';') && all_have(b',') => Separator::Byte(b','),
        Separator::Tabs if rows.iter().all(are_numbers) && rows.iter().any(has_spaces) => {
            Separator::Blanks
        }
        own if have_places => own.for_columns(),
        own => own,
    })
}
