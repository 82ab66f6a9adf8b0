"""`exercise.toml`: what a teacher declares about an exercise, or about all of those below it."""

import tomllib
from difflib import get_close_matches
from pathlib import Path
from typing import Any, Literal

from pydantic import BaseModel, ConfigDict, Field, ValidationError

from pipeline.archives.tree import Tree
from pipeline.errors import UsageError
from pipeline.reading.encoding import decoded

FILE = "exercise.toml"


class Rules(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid", strict=True, defer_build=True)

    format: Literal[1] = 1
    is_list: bool | None = Field(
        default=None, alias="list"
    )  # whether the folders below are exercises
    aliases: list[str] = []
    strict: bool = False

    @property
    def says_list(self) -> bool | None:
        """None where it holds only defaults, which suit a list and an exercise alike."""
        if self.is_list is None and (self.aliases or self.model_fields_set <= {"format"}):
            return False
        return self.is_list


_KEYS = [field.alias or name for name, field in Rules.model_fields.items()]


def rules_of(tree: Tree, origin: str, folder: str = "") -> Rules | None:
    """A folder's own rules, over those at the top of the tree. None if neither has any."""
    files = [FILE, f"{folder}/{FILE}"] if folder else [FILE]
    tables = [_table(tree.files[f], f"{origin}/{f}") for f in files if f in tree.files]
    if folder and FILE in tree.files:
        tables[0].pop("aliases", None)  # a list's other names are not those of its exercises
    if not tables:
        return None
    return Rules.model_validate({key: value for table in tables for key, value in table.items()})


def _table(path: str, shown: str) -> dict[str, Any]:
    try:
        table = tomllib.loads(decoded(Path(path).read_bytes()))
        Rules.model_validate(table)
    except (tomllib.TOMLDecodeError, RecursionError) as fault:
        raise UsageError(f"{shown}: {fault}") from None
    except ValidationError as invalid:
        error = invalid.errors()[0]
        key = str(error["loc"][0])
        if error["type"] != "extra_forbidden":
            raise UsageError(f"{shown}: {key} is {error['input']!r}: {error['msg']}") from None
        closest = get_close_matches(key, _KEYS, n=1, cutoff=0)[0]
        raise UsageError(f"{shown}: {key} is not a key; the closest is {closest}") from None
    return table
