"""Parses a date or a time as a person types it."""

import re
from contextlib import suppress
from datetime import date, datetime, time

from pipeline.errors import UsageError
from pipeline.messages.text import Text


def moment_of(text: str) -> datetime:
    """Parse a date, a time or both, as local time unless the text has an offset.

    A date alone means the end of that day, and a time alone means today. Raise `UsageError` for any
    other text.
    """
    with suppress(ValueError, OverflowError):
        return datetime.combine(date.fromisoformat(text), time.max).astimezone()
    whole = f"{date.today()} {text}" if re.match(r"\d\d?:", text) else text
    with suppress(ValueError, OverflowError):
        return datetime.fromisoformat(re.sub(r"(?<=[ T])(?=\d:)", "0", whole)).astimezone()
    raise UsageError(
        Text("{text!r} is not a time such as '2027-03-08 10:30', or '10:30' for today", text=text)
    )
