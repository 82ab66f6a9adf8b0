"""Reads the name and the aliases of an exercise's folder, without loading the grader."""

from contextlib import suppress
from pathlib import Path

from pipeline.messages.display import printable
from pipeline.reading.encoding import decoded

CONFIG = "exercise.toml"


def names_of_folder(folder: Path) -> list[str]:
    """Return a folder's own name, and the aliases that its settings give if they can be read."""
    aliases: list[str] = []
    with suppress(OSError, ValueError, TypeError):  # the grader says what is wrong with them
        text = decoded((folder / CONFIG).read_bytes())
        import tomllib

        aliases = list(map(str, tomllib.loads(text).get("aliases", ())))
    return [printable(folder.name), *aliases]
