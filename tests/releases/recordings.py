"""Stores what a scenario gave in one small JSON file, with a line for each step.

Most fields of a result are empty. So each set of empty fields is stored once, under `empty`, and
an object names its set by position, under `~`. Loading gives the objects back whole.
"""

import json
from pathlib import Path

FOLDER = Path(__file__).parents[1] / "fixtures/release-1.1/results"


def store(name, steps):
    empty = []
    lines = [f"{_json(step)}:{_json(_packed(gave, empty))}" for step, gave in steps.items()]
    body = ",\n".join(lines)
    FOLDER.mkdir(parents=True, exist_ok=True)
    text = f'{{"steps":{{\n{body}\n}},\n"empty":{_json(empty)}}}\n'
    (FOLDER / f"{name}.json").write_text(text, encoding="utf-8")


def load(name):
    stored = json.loads((FOLDER / f"{name}.json").read_bytes())
    return _unpacked(stored["steps"], stored["empty"])


def _packed(value, empty):
    if isinstance(value, list):
        return [_packed(item, empty) for item in value]
    if not isinstance(value, dict):
        return value
    fields = {field: item for field, item in value.items() if _is_empty(item)}
    rest = {field: _packed(item, empty) for field, item in value.items() if field not in fields}
    if not fields:
        return rest
    if fields not in empty:
        empty.append(fields)
    return rest | {"~": empty.index(fields)}


def _unpacked(value, empty):
    if isinstance(value, list):
        return [_unpacked(item, empty) for item in value]
    if not isinstance(value, dict):
        return value
    rest = {field: _unpacked(item, empty) for field, item in value.items() if field != "~"}
    return rest | (empty[value["~"]] if "~" in value else {})


def _is_empty(value):
    return value is None or value is False or value in ("", [], {})


def _json(value):
    return json.dumps(value, ensure_ascii=False, separators=(",", ":"))
