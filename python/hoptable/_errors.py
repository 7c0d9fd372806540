"""The exceptions. Each is an `Error`, and also the built-in one that callers would expect."""


class Error(Exception):
    """The base of every exception that hoptable raises."""

    # `KeyError` would put quotes round the message.
    __str__ = Exception.__str__


class InputError(Error, ValueError):
    """An argument, a graph or a line of a file cannot be used."""


class ArgumentTypeError(InputError, TypeError):
    """An argument is of the wrong type."""


class NarrowTypeError(InputError):
    """A distance does not fit the `dtype` that was asked for."""


class UnknownStateError(Error, KeyError):
    """No state has this label."""


class MissingValueError(UnknownStateError, InputError):
    """`None`, NaN or another missing value stands where a state should."""


class NotHeldError(Error, KeyError, ValueError):
    """A partial table has no row for this pair, so it cannot tell whether there is a path."""


class FileError(Error, OSError):
    """Reading or writing failed."""


class MissingFileError(FileError, FileNotFoundError):
    """There is no such table, file or folder."""


class ExistingFileError(FileError, FileExistsError):
    """A file is in the way, and replacing it was not asked for."""


class DamagedTableError(FileError, ValueError):
    """The bytes are not a sound table, are in a newer format, or have been overwritten."""


class OutOfMemoryError(Error, MemoryError):
    """Memory was refused."""


class InputWarning(UserWarning):
    """A file was read rightly as it is written, but has something that may be a slip."""
