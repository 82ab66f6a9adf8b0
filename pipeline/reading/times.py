"""Parses a date or a time as a person types it, or as a learning platform writes it."""

import re
from contextlib import suppress
from datetime import date, datetime, time

from pipeline.errors import UsageError
from pipeline.messages.text import Text
from pipeline.reading.names import folded, words_of

_WRITTEN = re.compile(
    r"(?P<day>.*?)\b(?P<year>20\d\d)\b\D*(?P<hour>\d\d?)\D?(?P<minute>\d\d)\s*(?:(?P<half>[ap])m)?"
)
_MONTH_NAMES = (
    "jan feb mar apr may jun jul aug sep oct nov dec",
    "jan fev mar abr mai jun jul ago set out nov dez",
    "ene feb mar abr may jun jul ago sep oct nov dic",
)
_MONTHS = {name: at for names in _MONTH_NAMES for at, name in enumerate(names.split(), 1)}


def parse_time(text: str, is_start: bool = False) -> datetime:
    """Parse a time that a person typed. It is local unless it has an offset.

    A time alone is today's. A day alone is its end, or its beginning with `is_start`.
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


def parse_platform_time(text: str) -> datetime | None:
    """Return the local moment in a platform's date, or None if it cannot be read.

    Such dates are `Monday, 14 September 2026, 9:51 PM`, `14 set. 2026, 21:51` and
    `Sep 14, 2026 951 PM`.
    """
    found = _WRITTEN.fullmatch(folded(text).strip())
    if found is None:
        return None
    months = [_MONTHS[word[:3]] for word in words_of(found["day"]) if word[:3] in _MONTHS]
    days, hour = re.findall(r"\d+", found["day"]), int(found["hour"])
    if found["half"]:
        hour = hour % 12 + (12 if found["half"] == "p" else 0)
    with suppress(ValueError, IndexError, OverflowError):  # `martes` comes before the true month
        day = date(int(found["year"]), months[-1], int(days[-1]))
        return datetime.combine(day, time(hour, int(found["minute"]))).astimezone()
    return None
