"""The systemd unit for this installation."""

import os
import re
import shlex
import sys
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path

from jinja2 import Environment, StrictUndefined

from pipeline.errors import UsageError
from pipeline.messages.text import Text

STATE_FOLDER = Path("/var/lib/pipeline")
CONFIG_FOLDER = Path("/etc/pipeline")


@dataclass(frozen=True)
class Service:
    """What the unit needs to know about this installation."""

    inbox: Path
    outbox: Path
    home: Path  # where pipeline.toml and problems/ are
    problems: Path
    flags: list[str]
    environment: Mapping[str, str]
    is_user: bool
    runs_programs: bool
    uses_network: bool


def unit_text(service: Service) -> str:
    """Return the unit file. Raise `UsageError` for a path that systemd could not read."""
    folders = [service.inbox, service.outbox]
    paths = [
        *folders,
        service.home,
        service.problems,
        Path(sys.executable),
        Path(sys.base_prefix),
        Path(__file__),
    ]
    if not all(str(each).isprintable() for each in paths):
        raise UsageError(Text("a unit cannot name a path that holds a control character"))
    command = [sys.executable, "-P", "-m", "pipeline", "watch"]
    command += ["--inbox", str(service.inbox), "--outbox", str(service.outbox), *service.flags]
    environment = Environment(
        undefined=StrictUndefined, trim_blocks=True, keep_trailing_newline=True
    )
    environment.filters |= {
        "quoted": _quoted,
        "typed": lambda path: shlex.quote(str(path)),
        "argument": lambda word: _quoted(word).replace("$", "$$"),
    }

    def any_under(*tops: str) -> bool:
        return any(Path(os.path.realpath(p)).is_relative_to(top) for p in paths for top in tops)

    template = Path(__file__).with_name("pipeline.service.jinja").read_text(encoding="utf-8")
    return environment.from_string(template).render(
        service=service,
        command=command,
        # Separate entries are separate mounts, and a claim between them has to copy.
        writable=[STATE_FOLDER] if all(f.parent == STATE_FOLDER for f in folders) else folders,
        has_own_home=service.home != CONFIG_FOLDER,
        needs_homes=any_under("/home", "/root", "/run/user"),
        needs_tmp=any_under("/tmp", "/var/tmp"),
    )


def _quoted(word: object) -> str:
    """Return a word as systemd quotes it, which differs from a shell's way."""
    text = str(word).replace("%", "%%")
    if re.fullmatch(r"[\w/.:=@%+-]+", text):
        return text
    return '"' + text.replace("\\", "\\\\").replace('"', '\\"').replace("\n", "\\n") + '"'
