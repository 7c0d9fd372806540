//! Reads a definition or a mask, in whichever notation it is.

mod cycles;
#[cfg(feature = "import")]
mod kpuzzle;
mod ksolve;

use super::definition::Definition;
#[cfg(feature = "import")]
use super::definition::amended;
use crate::error::{Error, Result};
use crate::message::size;
#[cfg(feature = "import")]
use crate::{message::shown, text::Input};

/// Bytes in a definition or a mask.
const MAX_DEFINITION_BYTES: usize = 8_000_000;

impl Definition {
    /// Reads twsearch's or ksolve's text, named cycles such as `A := (1,2,3)(4,5);`, or with the
    /// `import` feature KPuzzle's JSON.
    pub fn parse(text: &str) -> Result<Self> {
        match content(text)? {
            #[cfg(feature = "import")]
            text if is_json(text) => kpuzzle::definition(text),
            text if cycles::may_be(text) => cycles::definition(text),
            text => ksolve::definition(text),
        }
    }

    /// Puts a `Solved` block or a KPuzzle pattern in the solved state's place, to make pieces alike
    /// or to ignore their twists. A set that it leaves out stays as it was.
    pub fn with_mask(mut self, text: &str) -> Result<Self> {
        match content(text)? {
            #[cfg(feature = "import")]
            text if is_json(text) => kpuzzle::mask(text, &mut self)?,
            text => ksolve::mask(text, &mut self)?,
        }
        Ok(self)
    }
}

#[cfg(feature = "import")]
impl Definition {
    /// As [`parse`](Self::parse), from a file that may be gzipped. The puzzle is named after it.
    pub fn read(input: Input) -> Result<Self> {
        let file = shown(input.name());
        let stem = shown(input.name().file_name().unwrap_or_default().as_ref());
        let stem: String = stem.chars().take_while(|&letter| letter != '.').take(32).collect();
        let name = Some(stem.trim().to_owned()).filter(|stem| !stem.is_empty());
        let definition = with_text(input, Self::parse)?;
        Ok(Self { name: name.or(definition.name), file: Some(file), ..definition })
    }

    /// As [`with_mask`](Self::with_mask), from a file.
    pub fn with_mask_from(self, input: Input) -> Result<Self> {
        with_text(input, |text| self.with_mask(text))
    }
}

#[cfg(feature = "import")]
fn with_text<T>(input: Input, parse: impl FnOnce(&str) -> Result<T>) -> Result<T> {
    use std::io::Read;

    let (path, mut bytes) = (input.name().to_owned(), Vec::new());
    let read = input.into_reader().take(MAX_DEFINITION_BYTES as u64 + 1).read_to_end(&mut bytes);
    read.map_err(crate::text::chunks::read_failed(&path))?;
    // Old definitions have Latin-1 in their comments. A move of such a name is refused.
    parse(&String::from_utf8_lossy(&bytes)).map_err(amended(|it| it.file = Some(shown(&path))))
}

#[cfg(feature = "import")]
fn is_json(text: &str) -> bool {
    text.trim_start().starts_with('{')
}

fn content(text: &str) -> Result<&str> {
    if text.len() > MAX_DEFINITION_BYTES {
        let limit = size(MAX_DEFINITION_BYTES as u64);
        return Err(Error::bad(format!("the definition is longer than the limit of {limit}")));
    }
    Ok(text.trim_start_matches('\u{feff}'))
}
