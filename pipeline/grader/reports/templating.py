"""Renders a page of `templates/`. Every value is escaped, and `_("…")` translates a text."""

from base64 import b64encode
from functools import cache
from pathlib import Path

from jinja2 import Environment, FileSystemLoader, StrictUndefined, Template

from pipeline.grader.reports.markup import as_html
from pipeline.messages.text import Text
from pipeline.messages.translator import Translator

_FOLDER = Path(__file__).with_name("templates")


def rendered(name: str, say: Translator, **values: object) -> bytes:
    return template(name).render(say=say, _=lambda text: say(Text(text)), **values).encode()


def template(name: str) -> Template:
    """Return a template, which is compiled when it is first asked for."""
    return _environment().get_template(name)


@cache
def asset(*names: str) -> str:
    """Return the text of our own style or script files, joined in order."""
    return "\n".join((_FOLDER / name).read_text(encoding="utf-8") for name in names)


def _data_url(text: str) -> str:
    return f"data:application/octet-stream;base64,{b64encode(text.encode()).decode()}"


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
    environment.filters |= {"marked": as_html, "data_url": _data_url}
    environment.policies["json.dumps_kwargs"] = {"separators": (",", ":"), "ensure_ascii": False}
    return environment
