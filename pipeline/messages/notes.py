"""What grading says to students and teachers. A note has an id, so it can be translated."""

from pydantic import BaseModel, ConfigDict

from pipeline.messages.display import printable, shortened
from pipeline.messages.english import ENGLISH

_QUOTED = ("expected", "got")


class Note(BaseModel):
    model_config = ConfigDict(frozen=True, defer_build=True)

    id: str
    values: dict[str, str | int | float] = {}

    def __str__(self) -> str:
        return ENGLISH[self.id].format_map(self.values)


def note(id: str, **values: str | int | float) -> Note:
    for key, value in values.items():
        if isinstance(value, str):
            values[key] = printable(shortened(value, 40 if key in _QUOTED else 400))
        elif isinstance(value, float) and value.is_integer():
            values[key] = int(value)
    return Note(id=id, values=values)
