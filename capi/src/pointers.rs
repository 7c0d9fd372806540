//! Takes a C caller's pointers, and fills its buffers.
//!
//! Each unsafe function here has the contract that the header gives its callers: a pointer is null,
//! or valid for its length throughout the call, and no output overlaps another argument. An
//! output may be uninitialised, so it is a `MaybeUninit`, which is only ever written.

use std::ffi::{CStr, c_char};
use std::mem::MaybeUninit;
use std::slice;

use crate::failure::{Failure, HOPTABLE_BAD_ARGUMENT, HOPTABLE_SHORT_BUFFER, Result};

fn null(name: &str) -> Failure {
    Failure::new(HOPTABLE_BAD_ARGUMENT, format!("`{name}` is null"))
}

fn check_array<T>(start: *const T, length: usize, name: &str) -> Result<()> {
    if length > isize::MAX as usize / size_of::<T>() {
        return Err(Failure::new(HOPTABLE_BAD_ARGUMENT, format!("no `{name}` can be that long")));
    }
    if start.is_null() { Err(null(name)) } else { Ok(()) }
}

pub(crate) unsafe fn input<'a, T>(pointer: *const T, name: &str) -> Result<&'a T> {
    // SAFETY: the module's contract.
    unsafe { pointer.as_ref() }.ok_or_else(|| null(name))
}

pub(crate) unsafe fn output<'a, T>(pointer: *mut T, name: &str) -> Result<&'a mut MaybeUninit<T>> {
    // SAFETY: the module's contract.
    unsafe { pointer.cast::<MaybeUninit<T>>().as_mut() }.ok_or_else(|| null(name))
}

pub(crate) unsafe fn inputs<'a, T>(start: *const T, length: usize, name: &str) -> Result<&'a [T]> {
    if length == 0 {
        return Ok(&[]);
    }
    check_array(start, length, name)?;
    // SAFETY: the module's contract, and the pointer is not null.
    Ok(unsafe { slice::from_raw_parts(start, length) })
}

pub(crate) unsafe fn outputs<'a, T>(
    start: *mut T,
    length: usize,
    name: &str,
) -> Result<&'a mut [MaybeUninit<T>]> {
    if length == 0 {
        return Ok(&mut []);
    }
    check_array(start, length, name)?;
    // SAFETY: the module's contract, and the pointer is not null.
    Ok(unsafe { slice::from_raw_parts_mut(start.cast(), length) })
}

pub(crate) unsafe fn text<'a>(start: *const c_char, name: &str) -> Result<&'a CStr> {
    check_array(start, 1, name)?;
    // SAFETY: the module's contract, under which a text ends in a NUL, and the pointer is not null.
    Ok(unsafe { CStr::from_ptr(start) })
}

/// Writes `items` to the start of `buffer`. Their number goes to `needed` even if they do not fit.
pub(crate) fn fill<T>(
    buffer: &mut [MaybeUninit<T>],
    needed: &mut MaybeUninit<usize>,
    items: impl ExactSizeIterator<Item = T>,
) -> Result<()> {
    let needed = *needed.write(items.len());
    if buffer.len() < needed {
        let message = format!("the buffer has {} places, and needs {needed}", buffer.len());
        return Err(Failure::new(HOPTABLE_SHORT_BUFFER, message));
    }
    buffer.iter_mut().zip(items).for_each(|(place, item)| _ = place.write(item));
    Ok(())
}

/// As `fill`, with `text` and a NUL.
pub(crate) fn fill_text(
    buffer: &mut [MaybeUninit<u8>],
    needed: &mut MaybeUninit<usize>,
    text: &[u8],
) -> Result<()> {
    fill(buffer, needed, [text, b"\0"].concat().into_iter())
}
