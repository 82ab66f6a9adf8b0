"""Takes out of a result all that varies from one run to the next, and shortens its long texts."""

import hashlib
import re

# Only whether these are set is kept: each becomes null or an empty text.
MEASURED = {"created_at", "received_at", "finished_at", "duration_ms", "cpu_ms", "memory_kb"}
# The keys of these objects are names of files or of tests, so a new key is a difference.
KEYED_BY_NAME = {"sources", "data"}
LONGEST_TEXT, LONGEST_FILE = 400, 40

REPLACEMENTS = [
    (r"\d{8}-\d{6}-[0-9a-f]{8}(-[0-9a-f]{12})?", "ID"),
    (r"_archive/\d{4}-\d\d-\d\d/\d{6}-[0-9a-f]{8}", "_archive/DATE/BATCH"),
    (r"\d{4}-\d\d-\d\d[ T]\d\d:\d\d(:\d\d)?(\.\d+)?(Z|[+-]\d\d:\d\d)?", "TIME"),
    (r"(\(TIME\) \[auto \S+ #)\w+", r"\1DIGEST"),  # Of a worksheet's comment with a time in it.
    (r"\bcc\w{6}\.o\b", "OBJECT.o"),
    (r"127\.0\.0\.1:\d+", "127.0.0.1:PORT"),
    (r"(?<=pipeline )\d+\.\d+\.\d+\S*", "VERSION"),
]


def steady(value, folder):
    """Return the value as every run would give it. `folder` is the scenario's scratch folder."""
    if isinstance(value, dict):
        return {field: _steady_field(field, item, folder) for field, item in value.items()}
    if isinstance(value, list):
        return [steady(item, folder) for item in value]
    if isinstance(value, str):
        return shortened(steady_text(value, folder), LONGEST_TEXT)
    return value


def steady_text(text, folder):
    """Return the text with a fixed word for each id, time, port, version and scratch path."""
    text = text.replace(str(folder), "SCRATCH")
    for pattern, word in REPLACEMENTS:
        text = re.sub(pattern, word, text)
    return text


def shortened(text, longest=LONGEST_FILE):
    """Return a short text as it is, and a long one as its start and a digest."""
    if len(text) <= longest:
        return text
    digest = hashlib.sha256(text.encode()).hexdigest()[:12]
    return f"{text[: longest // 4]}...{digest}"


def _steady_field(field, value, folder):
    if field in MEASURED:
        return None if value is None else ""
    if field in KEYED_BY_NAME and isinstance(value, dict):
        return [{"name": name, "is": _with_texts_shortened(item)} for name, item in value.items()]
    return steady(value, folder)


def _with_texts_shortened(value):
    if isinstance(value, dict):
        return {field: _with_texts_shortened(item) for field, item in value.items()}
    return shortened(value) if isinstance(value, str) else value
