//! Opens a table, and gives its facts and its states.

use std::ffi::{CStr, CString, c_char, c_int, c_void};
use std::path::Path;
use std::ptr;

use hoptable::{Coverage, Error, State};

use crate::failure::{Failure, HOPTABLE_BAD_ARGUMENT, HOPTABLE_UNKNOWN_LABEL, Result, status};
use crate::pointers::{fill, fill_text, input, inputs, output, outputs, text};

/// In place of a state, where there is none. In a permutation puzzle it is also any position that
/// the moves cannot reach, which has no path to any state.
pub const HOPTABLE_NO_STATE: u32 = 0xFFFF_FFFF;

/// The table holds every pair.
pub const HOPTABLE_WHOLE: u32 = 0;
/// It holds the pairs from one of its roots to any state.
pub const HOPTABLE_SOURCES: u32 = 1;
/// It holds the pairs from any state to one of its roots.
pub const HOPTABLE_TARGETS: u32 = 2;

/// The bytes of the longest stored label, with its NUL.
pub const HOPTABLE_LABEL_SIZE: usize = 1025;
const _: () = assert!(HOPTABLE_LABEL_SIZE == hoptable::limits::MAX_LABEL_BYTES + 1);

/// An open table.
pub struct Table {
    pub(crate) reader: hoptable::Table,
    puzzle: CString,
}

/// What a table is.
#[repr(C)]
pub struct Facts {
    /// The puzzle's name. The table owns the text.
    pub puzzle: *const c_char,
    pub format_version: u32,
    pub states: u32,
    /// The moves of all the states together, or UINT32_MAX if there are more.
    pub moves: u32,
    /// HOPTABLE_WHOLE, HOPTABLE_SOURCES or HOPTABLE_TARGETS.
    pub coverage: u32,
    /// In a whole table, every state is a root.
    pub roots: u32,
    /// The decimals that weights are held to, or 0.
    pub decimals: u32,
    pub is_weighted: bool,
    pub has_move_names: bool,
    /// Whether its labels are numbers, and not text.
    pub has_number_labels: bool,
}

impl Table {
    fn into_c(reader: hoptable::Table) -> *mut Self {
        let puzzle = CString::new(reader.puzzle()).unwrap_or_default();
        Box::into_raw(Box::new(Self { reader, puzzle }))
    }

    /// As `State::from_index`, with an error that names a number which is out of range.
    pub(crate) fn state(&self, number: u32) -> Result<State> {
        let last = self.reader.states().len() - 1;
        if number as usize <= last || number == HOPTABLE_NO_STATE && self.reader.goal().is_some() {
            return Ok(State::from_index(number));
        }
        let message = format!("there is no state {number}: the table's last is {last}");
        Err(Failure::new(HOPTABLE_BAD_ARGUMENT, message))
    }
}

#[cfg(unix)]
fn path_of(name: &CStr) -> Result<&Path> {
    use std::os::unix::ffi::OsStrExt;
    Ok(std::ffi::OsStr::from_bytes(name.to_bytes()).as_ref())
}

#[cfg(not(unix))]
fn path_of(name: &CStr) -> Result<&Path> {
    let not_utf8 = |_| Failure::new(HOPTABLE_BAD_ARGUMENT, "the path is not UTF-8");
    name.to_str().map(Path::new).map_err(not_utf8)
}

/// Maps the file at `path` into memory. Close `*table` with hoptable_close. On failure it is null.
///
/// The file may be deleted or renamed over while it is open. If it is overwritten or cut short,
/// later calls give HOPTABLE_DAMAGED. Only one that is running as the file is cut raises SIGBUS.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn hoptable_open(path: *const c_char, table: *mut *mut Table) -> c_int {
    status(|| {
        // SAFETY: the header's contract.
        let (path, table) = unsafe { (text(path, "path"), output(table, "table")?) };
        let table = table.write(ptr::null_mut());
        *table = Table::into_c(hoptable::Table::open(path_of(path?)?)?);
        Ok(())
    })
}

/// As hoptable_open, for a table that is in memory at any alignment.
///
/// The bytes are not copied. They must stay there, unchanged, until the table is closed.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn hoptable_open_bytes(
    bytes: *const c_void,
    size: usize,
    table: *mut *mut Table,
) -> c_int {
    status(|| {
        // SAFETY: the header's contract, and the caller keeps the bytes for as long as the table.
        let (bytes, table) =
            unsafe { (inputs(bytes.cast::<u8>(), size, "bytes"), output(table, "table")?) };
        let table = table.write(ptr::null_mut());
        *table = Table::into_c(hoptable::Table::from_bytes(bytes?)?);
        Ok(())
    })
}

/// Frees a table, which no thread may use afterwards. A null pointer is ignored.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn hoptable_close(table: *mut Table) {
    if !table.is_null() {
        // SAFETY: it came from `into_c`, and the caller gives it up.
        drop(unsafe { Box::from_raw(table) });
    }
}

/// Checks every checksum now. Without this, each block is checked when it is first read.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn hoptable_verify(table: *const Table) -> c_int {
    // SAFETY: the header's contract.
    status(|| Ok(unsafe { input(table, "table") }?.reader.verify()?))
}

/// Fills in `*facts`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn hoptable_info(table: *const Table, facts: *mut Facts) -> c_int {
    status(|| {
        // SAFETY: the header's contract.
        let (table, facts) = unsafe { (input(table, "table")?, output(facts, "facts")?) };
        let reader = &table.reader;
        facts.write(Facts {
            puzzle: table.puzzle.as_ptr(),
            format_version: reader.format_version(),
            states: reader.states().len() as u32,
            moves: u32::try_from(reader.move_count()).unwrap_or(u32::MAX),
            coverage: match reader.coverage() {
                Coverage::Sources => HOPTABLE_SOURCES,
                Coverage::Targets => HOPTABLE_TARGETS,
                _ => HOPTABLE_WHOLE,
            },
            roots: reader.roots().len() as u32,
            decimals: reader.decimals().unwrap_or(0),
            is_weighted: reader.decimals().is_some(),
            has_move_names: reader.has_move_names(),
            has_number_labels: reader.has_number_labels(),
        });
        Ok(())
    })
}

/// Writes the table's roots to `states`, ascending, and their number to `*length`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn hoptable_roots(
    table: *const Table,
    states: *mut u32,
    capacity: usize,
    length: *mut usize,
) -> c_int {
    status(|| {
        // SAFETY: the header's contract.
        let (table, states, length) = unsafe {
            (
                input(table, "table")?,
                outputs(states, capacity, "states")?,
                output(length, "length")?,
            )
        };
        fill(states, length, table.reader.roots().map(|root| root.index() as u32))
    })
}

/// Finds the state that has `label`. A number is given in digits.
///
/// As in hopq, accents may be composed or not, and a table of words ignores case. A permutation
/// puzzle takes "solved", a scramble or a position, and may give HOPTABLE_NO_STATE.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn hoptable_state(
    table: *const Table,
    label: *const c_char,
    state: *mut u32,
) -> c_int {
    status(|| {
        // SAFETY: the header's contract.
        let (table, label, state) =
            unsafe { (input(table, "table")?, text(label, "label")?, output(state, "state")?) };
        let not_utf8 = |_| Failure::new(HOPTABLE_UNKNOWN_LABEL, "the label is not UTF-8");
        let found = table.reader.state(label.to_str().map_err(not_utf8)?);
        let found = found.map_err(|error| match error {
            Error::BadInput(_) => Failure::new(HOPTABLE_UNKNOWN_LABEL, error.to_string()),
            error => error.into(),
        });
        state.write(found?.index() as u32);
        Ok(())
    })
}

/// Writes the label of `state` to `label`, and its bytes with the NUL to `*size`.
///
/// HOPTABLE_LABEL_SIZE bytes hold any label but the position of a puzzle with very many pieces.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn hoptable_label(
    table: *const Table,
    state: u32,
    label: *mut c_char,
    capacity: usize,
    size: *mut usize,
) -> c_int {
    status(|| {
        // SAFETY: the header's contract.
        let (table, buffer, size) = unsafe {
            (
                input(table, "table")?,
                outputs(label.cast(), capacity, "label")?,
                output(size, "size")?,
            )
        };
        fill_text(buffer, size, table.reader.label(table.state(state)?)?.as_bytes())
    })
}
