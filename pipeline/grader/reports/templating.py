"""Renders a page of `templates/`. Every value is escaped, and `_("…")` translates a text."""

from functools import cache
from pathlib import Path

from jinja2 import Environment, FileSystemLoader, StrictUndefined

from pipeline.messages.text import Text
from pipeline.messages.translator import Translator

_FOLDER = Path(__file__).with_name("templates")


def rendered(name: str, say: Translator, **values: object) -> bytes:
    template = _environment().get_template(name)
    return template.render(say=say, _=lambda text: say(Text(text)), **values).encode()


@cache
def asset(*names: str) -> str:
    """Return the text of our own style or script files, joined in order."""
    return "\n".join((_FOLDER / name).read_text(encoding="utf-8") for name in names)


@cache
def _environment() -> Environment:
    environment = Environment(
        loader=FileSystemLoader(_FOLDER),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.globals["asset"] = asset
    environment.policies["json.dumps_kwargs"] = {"separators": (",", ":"), "ensure_ascii": False}
    return environment
