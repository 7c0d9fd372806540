//! Turns the library's errors into the exceptions of `hoptable/_errors.py`, and refused
//! memory into one of those.

use std::collections::TryReserveError;
use std::io::ErrorKind;

use hoptable::text::Column;
use hoptable::{Error, Problem};
use pyo3::prelude::*;
use pyo3::types::PyBytes;

pub(crate) type Result<T> = std::result::Result<T, Failure>;

/// Lets `?` take errors from both sides, with or without the interpreter.
pub(crate) enum Failure {
    Library(Error),
    Python(PyErr),
}

pyo3::import_exception!(hoptable._errors, DamagedTableError);
pyo3::import_exception!(hoptable._errors, ExistingFileError);
pyo3::import_exception!(hoptable._errors, FileError);
pyo3::import_exception!(hoptable._errors, InputError);
pyo3::import_exception!(hoptable._errors, MissingFileError);
pyo3::import_exception!(hoptable._errors, NarrowTypeError);
pyo3::import_exception!(hoptable._errors, NotHeldError);
pyo3::import_exception!(hoptable._errors, OutOfMemoryError);
pyo3::import_exception!(hoptable._errors, UnknownStateError);

impl From<Failure> for PyErr {
    fn from(failure: Failure) -> Self {
        let error = match failure {
            Failure::Library(error) => error,
            Failure::Python(error) => return error,
        };
        let message = error.to_string();
        match error {
            Error::Io { source, .. } => system_error(source.kind(), message),
            Error::Missing { .. } => MissingFileError::new_err(message),
            Error::Damaged { .. } | Error::NewerFormat { .. } => {
                DamagedTableError::new_err(message)
            }
            Error::UnknownState { .. } => UnknownStateError::new_err(message),
            Error::NotHeld { .. } => NotHeldError::new_err(message),
            Error::Exists { .. } => {
                ExistingFileError::new_err(message + "; pass replace=True to replace it")
            }
            Error::DoesNotFit(_) => NarrowTypeError::new_err(message),
            Error::BadInput(problems) => {
                InputError::new_err(Vec::from_iter(problems.iter().map(spelled)).join("\n"))
            }
            _ => InputError::new_err(message),
        }
    }
}

/// The problem, with each option that would settle it as a keyword argument.
pub(crate) fn spelled(problem: &Problem) -> String {
    problem.spelled(|option, value| {
        let keyword = option.replace('-', "_");
        let quoted =
            |text: &str| format!("{keyword}='{}'", text.replace('\\', "\\\\").replace('\'', "\\'"));
        match (option, value) {
            ("undirected", _) => "directed=False".into(),
            ("no-header", _) => "header=False".into(),
            ("dir", _) => "folder=FOLDER".into(),
            // A text would be taken for one state.
            ("sources" | "targets", _) => format!("{keyword}=[...]"),
            (_, None) => format!("{keyword}=True"),
            ("columns" | "node-label" | "moves", Some(text)) => quoted(text),
            (_, Some(number)) if number.parse::<u64>().is_ok() => format!("{keyword}={number}"),
            // Where the command line quotes a column's name, Python takes it as it is.
            (_, Some(text)) => match text.parse() {
                Ok(Column::Name(name)) => quoted(&name),
                _ => quoted(text),
            },
        }
    })
}

pub(crate) fn system_error(kind: ErrorKind, message: String) -> PyErr {
    match kind {
        ErrorKind::OutOfMemory => OutOfMemoryError::new_err(message),
        ErrorKind::NotFound => MissingFileError::new_err(message),
        _ => FileError::new_err(message),
    }
}

impl From<Error> for Failure {
    fn from(error: Error) -> Self {
        Self::Library(error)
    }
}

impl From<PyErr> for Failure {
    fn from(error: PyErr) -> Self {
        Self::Python(error)
    }
}

impl From<numpy::AsSliceError> for Failure {
    fn from(error: numpy::AsSliceError) -> Self {
        Self::Python(error.into())
    }
}

impl From<TryReserveError> for Failure {
    fn from(_: TryReserveError) -> Self {
        OutOfMemoryError::new_err("there is not enough memory for the result").into()
    }
}

/// Adds `items` to `list`. Where `Vec::extend` would abort for want of memory, this fails.
pub(crate) fn extend<T>(list: &mut Vec<T>, items: impl IntoIterator<Item = T>) -> Result<()> {
    items.into_iter().try_for_each(|item| Ok(list.try_reserve(1).map(|()| list.push(item))?))
}

/// As `Iterator::collect`, but it fails for want of memory.
pub(crate) fn collect<T>(items: impl ExactSizeIterator<Item = Result<T>>) -> Result<Vec<T>> {
    let mut list = Vec::new();
    list.try_reserve_exact(items.len())?;
    for item in items {
        list.push(item?);
    }
    Ok(list)
}

/// As `PyBytes::new`, but it fails for want of memory.
pub(crate) fn copied<'py>(py: Python<'py>, bytes: &[u8]) -> Result<Bound<'py, PyBytes>> {
    Ok(PyBytes::new_with(py, bytes.len(), |copy| {
        copy.copy_from_slice(bytes);
        Ok(())
    })?)
}

/// The one of `all` that has this `name`, which is the value of `keyword`.
pub(crate) fn named<T: Copy>(
    keyword: &str,
    name: Option<impl AsRef<str>>,
    all: &[T],
    name_of: fn(T) -> &'static str,
) -> Result<Option<T>> {
    let Some(name) = name else { return Ok(None) };
    let Some(&known) = all.iter().find(|&&choice| name_of(choice) == name.as_ref()) else {
        let names = Vec::from_iter(all.iter().copied().map(name_of)).join(", ");
        return Err(InputError::new_err(format!("{keyword} must be one of {names}")).into());
    };
    Ok(Some(known))
}
