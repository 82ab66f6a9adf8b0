"""Finds where a value differs from its recording. A field added to an object is no difference."""

import json
from collections import Counter
from itertools import zip_longest
from typing import NamedTuple

NAMING_FIELDS = ("name", "student_id", "problem")
LONGEST_SHOWN = 110


class Difference(NamedTuple):
    path: str
    change: str

    def __str__(self):
        return f"{self.path}: {self.change}"


def differences(recorded, current, path=""):
    """Yield each value of the recording that is changed or missing, and each new item of a list."""
    if isinstance(recorded, dict) and isinstance(current, dict):
        for field, value in recorded.items():
            below = f"{path}.{field}" if path else field
            if field in current:
                yield from differences(value, current[field], below)
            else:
                yield Difference(below, f"{_shown(value)} -> missing")
    elif isinstance(recorded, list) and isinstance(current, list):
        yield from _in_lists(recorded, current, path)
    elif recorded != current or isinstance(recorded, bool) != isinstance(current, bool):
        yield Difference(path, " -> ".join(map(_shown, _near_the_change(recorded, current))))


def _in_lists(recorded, current, path):
    """Pair the items by their labels, so that one which comes or goes is one difference."""
    before, after = _by_label(recorded), _by_label(current)
    for label, item in before.items():
        if label in after:
            yield from differences(item, after[label], f"{path}[{label}]")
        else:
            yield Difference(f"{path}[{label}]", "missing")
    for label, item in after.items():
        if label not in before:
            yield Difference(f"{path}[{label}]", "new" if item == label else f"new {_shown(item)}")
    old_order = [label for label in before if label in after]
    new_order = [label for label in after if label in before]
    if old_order != new_order:
        yield Difference(path, f"order {_shown(old_order)} -> {_shown(new_order)}")


def _by_label(items):
    labelled, seen = {}, Counter()
    for position, item in enumerate(items):
        label = _label(item) or str(position)
        seen[label] += 1
        labelled[label if seen[label] == 1 else f"{label}#{seen[label]}"] = item
    return labelled


def _label(item):
    """Return a text itself, or the names that tell an object from its neighbours."""
    if isinstance(item, str):
        return item or '""'
    if isinstance(item, dict) and "name" in item:
        return ",".join(str(item[field]) for field in NAMING_FIELDS if item.get(field))
    return None


def _near_the_change(recorded, current):
    """Return both values, less most of the start that two long texts share."""
    if isinstance(recorded, str) and isinstance(current, str):
        pairs = enumerate(zip_longest(recorded, current))
        start = next(at for at, (old, new) in pairs if old != new) - LONGEST_SHOWN // 2
        if start > 0:
            return f"...{recorded[start:]}", f"...{current[start:]}"
    return recorded, current


def _shown(value):
    text = json.dumps(value, ensure_ascii=False)
    return text if len(text) <= LONGEST_SHOWN else f"{text[:LONGEST_SHOWN]}..."
