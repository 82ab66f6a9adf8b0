"""Parses a date or a time as a person types it."""

import re
from contextlib import suppress
from datetime import date, datetime, time

from pipeline.errors import UsageError
from pipeline.messages.text import Text


def moment_of(text: str, is_start: bool = False) -> datetime:
    """Return the moment, which is local unless it has an offset.

    A time alone is today's. A day alone is its end, or its beginning if the moment `is_start`.
    """
    with suppress(ValueError, OverflowError):
        return datetime.combine(
            date.fromisoformat(text), time.min if is_start else time.max
        ).astimezone()
    whole = f"{date.today()} {text}" if re.match(r"\d\d?:", text) else text
    with suppress(ValueError, OverflowError):
        return datetime.fromisoformat(re.sub(r"(?<=[ T])(?=\d:)", "0", whole)).astimezone()
    raise UsageError(
        Text("{text!r} is not a time such as '2027-03-08 10:30', or '10:30' for today", text=text)
    )
