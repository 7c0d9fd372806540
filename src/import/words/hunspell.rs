//! hunspell's `.dic` files: a count, and then a stem on each line, with its flags after a slash.
//! The `.aff` file beside one says which flags mark entries as no words.

use std::path::Path;

use hashbrown::{HashMap, HashSet};

use super::ladder::Ladder;
use crate::error::Result;
use crate::import::head::{lines_of, numbers, tokens, whole};
use crate::import::report::{Notes, at};
use crate::limits::{MAX_ADJACENCY_LINE_BYTES, MAX_LINE_BYTES};
use crate::message::grouped;
use crate::text::fields::trim;
use crate::text::lines::{self, Lines, utf8};
use crate::text::{Encoding, Input};

fn is_count(line: &[u8]) -> bool {
    let mut words = tokens(line);
    numbers::<1>(&mut words).is_some() && words.next().is_none_or(|word| word[0] == b'#')
}

/// Whether a count stands above words, or many words have flags. A list of numbers, or of codes,
/// starts with a number too.
pub(super) fn is_dictionary(head: &[u8]) -> bool {
    let rows = || lines_of(head).filter(|line| !lines::is_skipped(line));
    if !rows().next().is_some_and(is_count) {
        let has_flags = |row: &&[u8]| {
            stem(row).last().is_some_and(u8::is_ascii_lowercase)
                && flags(row).first().is_some_and(u8::is_ascii_uppercase)
        };
        return 4 * rows().filter(has_flags).count() > rows().count();
    }
    let (mut all, mut with_digits) = (0, 0);
    for row in rows().skip(1) {
        if row.contains(&b'/') && !row.iter().all(|byte| byte.is_ascii_digit() || *byte == b'/') {
            return true;
        }
        all += 1;
        with_digits += usize::from(stem(row).iter().any(u8::is_ascii_digit));
    }
    10 * with_digits < all
}

/// The count is only a hint to hunspell, so it is not held against the entries.
pub(super) fn read(
    mut input: Input,
    stems: bool,
    ladder: &mut Ladder,
    notes: &mut Notes,
) -> Result<()> {
    notes.format = "a hunspell dictionary".into();
    let affixes = Affixes::beside(input.name())?;
    if let Some(encoding) = affixes.encoding {
        input.declare_encoding(encoding);
    }
    let (mut forbidden, mut phrases) = (HashSet::new(), None);
    let (mut is_first, mut may_ask) = (true, !stems);
    Lines::new(input, MAX_LINE_BYTES).each(|text, line| {
        // Dictionaries put their licences on lines that start with a tab or a slash.
        let word = stem(text);
        if word.is_empty()
            || lines::is_skipped(text)
            || std::mem::take(&mut is_first) && is_count(text)
        {
            return Ok(());
        }
        let (word, entry) = (utf8(word)?, affixes.entry(flags(text))?);
        if entry != Entry::Forbidden && !flags(text).is_empty() && std::mem::take(&mut may_ask) {
            let doubt = "this stem has affixes, so the dictionary has more words than it lists; \
                         `unmunch` expands it";
            notes.ask(at(line, doubt).pass("stems", "to take only the stems"));
        }
        // As in hunspell, the first entry for a spelling says whether it is forbidden.
        match entry {
            _ if word.contains(char::is_whitespace) => phrases.get_or_insert((line, 0)).1 += 1,
            Entry::Word if !forbidden.contains(word) => {
                ladder.add(&word.replace("\\/", "/"), line)?
            }
            Entry::Forbidden => drop(forbidden.insert(word.to_owned())),
            Entry::Word | Entry::Fragment => {}
        }
        Ok(())
    })?;
    notes.warnings.extend(phrases.map(|(line, count)| {
        at(
            line,
            format!(
                "this entry is more than one word; all such are left out, {} in all",
                grouped(count)
            ),
        )
    }));
    Ok(())
}

fn stem(line: &[u8]) -> &[u8] {
    trim(&line[..stem_length(line)])
}

fn flags(line: &[u8]) -> &[u8] {
    let after = line[stem_length(line)..].strip_prefix(b"/").unwrap_or_default();
    after.split(u8::is_ascii_whitespace).next().unwrap_or_default()
}

/// The length of `line` up to its flags, or to its fields, which follow a tab or look like ` po:noun`.
fn stem_length(line: &[u8]) -> usize {
    let ends = |at: usize| match line[at] {
        b'/' => !line[..at].ends_with(b"\\"),
        b' ' => line.get(at + 3) == Some(&b':') || line.get(at + 1) == Some(&b'#'),
        byte => byte == b'\t',
    };
    (0..line.len()).find(|&at| ends(at)).unwrap_or(line.len())
}

/// What an entry's flags make of it.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Entry {
    Word,
    /// It is a word only with an affix, or inside a compound.
    Fragment,
    Forbidden,
}

/// How a run of flags is split.
#[derive(Clone, Copy, Default, PartialEq)]
enum FlagType {
    #[default]
    Single,
    Pairs,
    Numbers,
}

#[derive(Default)]
struct Affixes {
    flag_type: FlagType,
    /// Whether flags are made of characters. Otherwise they are bytes, even in UTF-8 text.
    has_characters: bool,
    marks: HashMap<Vec<u8>, Entry>,
    /// What the file declares, unless that is UTF-8.
    encoding: Option<Encoding>,
    /// The runs of flags that entries give by number, from 1. The first `AF` line counts them.
    aliases: Option<Vec<Vec<u8>>>,
}

impl Affixes {
    /// Those of the dictionary at `path`. With no `.aff` file, every entry is a word.
    fn beside(path: &Path) -> Result<Self> {
        let unpacked = if path.extension().is_some_and(|end| end == "gz") {
            &path.with_extension("")
        } else {
            path
        };
        let path = unpacked.with_extension("aff");
        if unpacked.extension().is_none_or(|end| end != "dic") || !path.is_file() {
            return Ok(Self::default());
        }
        let affixes = Self::read(Input::open(&path)?)?;
        let Some(encoding) = affixes.encoding else { return Ok(affixes) };
        // The dictionary's flags will have become UTF-8, so these must too.
        Ok(Self { has_characters: true, ..Self::read(Input::open(&path)?.encoding(encoding))? })
    }

    fn read(input: Input) -> Result<Self> {
        let mut affixes = Self::default();
        Lines::new(input, MAX_ADJACENCY_LINE_BYTES).each(|line, _| {
            let mut words = tokens(line);
            let (Some(name), Some(value)) = (words.next(), words.next()) else { return Ok(()) };
            match (name, value) {
                (b"SET", b"UTF-8") => {}
                (b"SET", _) => {
                    affixes.encoding = utf8(value)?.trim_start_matches("microsoft-").parse().ok()
                }
                (b"FLAG", b"long") => affixes.flag_type = FlagType::Pairs,
                (b"FLAG", b"num") => affixes.flag_type = FlagType::Numbers,
                (b"FLAG", b"UTF-8") => affixes.has_characters = true,
                (b"FORBIDDENWORD", _) => drop(affixes.marks.insert(value.into(), Entry::Forbidden)),
                (b"NEEDAFFIX" | b"PSEUDOROOT" | b"ONLYINCOMPOUND", _) => {
                    affixes.marks.entry(value.into()).or_insert(Entry::Fragment);
                }
                (b"AF", _) => match &mut affixes.aliases {
                    Some(aliases) => aliases.push(value.into()),
                    None => affixes.aliases = Some(Vec::new()),
                },
                _ => {}
            }
            Ok(())
        })?;
        Ok(affixes)
    }

    /// What `flags`, as a dictionary has them after a slash, make of their entry.
    fn entry(&self, flags: &[u8]) -> Result<Entry> {
        if self.marks.is_empty() {
            return Ok(Entry::Word);
        }
        let alias = || {
            let place = usize::try_from(whole(flags)?).ok()?.checked_sub(1)?;
            self.aliases.as_ref()?.get(place)
        };
        let flags = self.split(alias().map_or(flags, Vec::as_slice))?;
        let marks = flags.into_iter().filter_map(|flag| self.marks.get(flag).copied());
        Ok(marks.max().unwrap_or(Entry::Word))
    }

    fn split<'a>(&self, flags: &'a [u8]) -> Result<Vec<&'a [u8]>> {
        if self.flag_type == FlagType::Numbers {
            return Ok(flags.split(|&byte| byte == b',').collect());
        }
        let width = if self.flag_type == FlagType::Pairs { 2 } else { 1 };
        if !self.has_characters {
            return Ok(flags.chunks(width).collect());
        }
        let starts = utf8(flags)?.char_indices().map(|(at, _)| at).step_by(width);
        let bounds: Vec<_> = starts.chain([flags.len()]).collect();
        Ok(bounds.windows(2).map(|pair| &flags[pair[0]..pair[1]]).collect())
    }
}
