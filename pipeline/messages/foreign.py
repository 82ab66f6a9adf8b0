"""Restates the usual errors of the operating system and of pydantic as translatable texts."""

import errno
from typing import TYPE_CHECKING

from pipeline.messages.text import Text, joined

if TYPE_CHECKING:
    from pydantic_core import ErrorDetails

_SYSTEM = {
    errno.EACCES: Text("Permission denied"),
    errno.EPERM: Text("Operation not permitted"),
    errno.ENOENT: Text("No such file or directory"),
    errno.ENOSPC: Text("No space left on device"),
    errno.EDQUOT: Text("Disk quota exceeded"),
    errno.EROFS: Text("Read-only file system"),
    errno.EISDIR: Text("Is a directory"),
    errno.ENOTDIR: Text("Not a directory"),
    errno.EEXIST: Text("File exists"),
    errno.ENAMETOOLONG: Text("File name too long"),
    errno.EFBIG: Text("File too large for its filesystem, or for ulimit -f"),
    errno.EMFILE: Text("Too many open files (see ulimit -n)"),
    errno.EBUSY: Text("Device or resource busy"),
    errno.EIO: Text("Input/output error"),
}
# Keyed by pydantic's type of error. The placeholders are the keys of the error's context.
_RULES = {
    "greater_than": Text("Input should be greater than {gt}"),
    "greater_than_equal": Text("Input should be greater than or equal to {ge}"),
    "less_than": Text("Input should be less than {lt}"),
    "less_than_equal": Text("Input should be less than or equal to {le}"),
    "multiple_of": Text("Input should be a multiple of {multiple_of}"),
    "finite_number": Text("Input should be a finite number"),
    "literal_error": Text("Input should be {expected}"),
    "string_pattern_mismatch": Text("String should match pattern '{pattern}'"),
    "missing": Text("Field required"),
    "extra_forbidden": Text("Extra inputs are not permitted"),
    **dict.fromkeys(
        ("too_short", "string_too_short"), Text("Its length should be at least {min_length}")
    ),
    **dict.fromkeys(
        ("too_long", "string_too_long"), Text("Its length should be at most {max_length}")
    ),
    **dict.fromkeys(
        ("int_type", "int_parsing", "int_from_float"), Text("Input should be a valid integer")
    ),
    **dict.fromkeys(("float_type", "float_parsing"), Text("Input should be a valid number")),
    **dict.fromkeys(("bool_type", "bool_parsing"), Text("Input should be a valid boolean")),
    **dict.fromkeys(("string_type", "path_type"), Text("Input should be a valid string")),
    **dict.fromkeys(
        ("byte_size", "byte_size_unit"), Text("Input should be a size, such as 10 MiB")
    ),
    **dict.fromkeys(("dict_type", "model_type"), Text("Input should be a table")),
    "list_type": Text("Input should be a valid list"),
}


def system_reason(fault: OSError) -> str:
    """Return the reason for an `OSError`, without the name of the file."""
    return _SYSTEM.get(fault.errno or 0) or fault.strerror or str(fault)


def cause_of(fault: BaseException) -> str:
    """Return an exception's message, with the name of the file if it is an `OSError`."""
    if isinstance(fault, OSError):
        return joined(": ", fault.filename, system_reason(fault))
    return str(fault)


def not_toml(file: object, fault: Exception) -> Text:
    """Return the message for an invalid TOML file, in tomllib's own words and with the line."""
    return Text("{file}: {toml_fault}", file=file, toml_fault=fault)


def wrong_value(key: str, error: "ErrorDetails") -> Text:
    """Return the message for a setting whose value pydantic refused."""
    return Text(
        "{subject} is {value}: {reason}",
        subject=key,
        value=repr(error["input"]),
        reason=broken_rule(error),
    )


def broken_rule(error: "ErrorDetails") -> str:
    """Return what a refused value should have been. A validator's own words stay as they are."""
    context = error.get("ctx", {})
    if rule := _RULES.get(error["type"]):
        values = {key: str(value) for key, value in context.items()}
        if "expected" in values:
            values["expected"] = joined(Text(" or "), *values["expected"].rsplit(" or ", 1))
        return Text(rule.template, **values)
    return str(context["error"]) if "error" in context else error["msg"]
