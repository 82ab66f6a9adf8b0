"""Recognises the names of archives, and decodes the names within them."""

import re
import unicodedata

# Moodle and browsers number a second copy before its last extension: x.tar-1.gz, x.tar (1).gz.
_SUFFIX = re.compile(
    r"\.(zip|7z|rar|tar|tgz|tbz2?|txz|tar(-\d+| ?\(\d+\))?\.(gz|bz2|xz|zst))$", re.IGNORECASE
)
USUAL_SUFFIXES = (".zip", ".7z", ".rar", ".tar", ".tgz", ".tar.gz")
_CODE_PAGES = ("cp850", "cp437", "cp1252")
_ACCENTED = re.compile("[áàâãçéêíóôõúüñ]", re.IGNORECASE)


def is_archive(name: str) -> bool:
    return bool(_SUFFIX.search(name))


def without_archive_suffix(name: str) -> str:
    return _SUFFIX.sub("", name)


def decoded_name(name: bytes) -> str:
    """Decode a name as UTF-8, or else in the likeliest code page: old archivers do not say."""
    try:
        text = name.decode()
    except UnicodeDecodeError:
        readings = [name.decode(page, "replace") for page in _CODE_PAGES]
        text = max(readings, key=lambda reading: len(_ACCENTED.findall(reading)))
    return unicodedata.normalize("NFC", text)
