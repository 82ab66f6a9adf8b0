"""Recognises, by name, the files and folders that tools leave among people's own."""

import re
import unicodedata

_FLAGS = re.IGNORECASE | re.DOTALL
_SYSTEM = re.compile(
    r"\.ds_store|\._.*|thumbs\.db|desktop\.ini|__macosx"
    r"|lost\+found|\$recycle\.bin|system volume information"
    r"|@eadir|[#@]recycle|#snapshot|@recently-snapshot"  # made by a NAS
    r"|.*[:\uf03a](zone\.identifier|com\.dropbox\.attrs)",  # Windows' marks, as WSL shows them
    _FLAGS,
)
_TEMPORARY = re.compile(
    r"~\$.*|~syncthing~.*|#.*#|.*~|.*\.(tmp|part|partial|filepart|crdownload|download)"
    r"|.*\.(sw[op]|kate-swp|save)|.*___jb_(tmp|old|bak)___",
    _FLAGS,
)
_TOOLING = re.compile(
    r"__pycache__|venv|site-packages|node_modules|cmake-build-.*|cmakefiles", _FLAGS
)
_BUILT = re.compile(
    r".*\.(o|obj|exe|class|pyc|gch|pch|pdb|ilk|ppu|dsym|cbp|depend|layout|dev|iml|sln|vcxproj(\.\w+)?)"
    r"|.*\.(c|cpp|h|py|java|pas)\.bak|makefile\.win",
    _FLAGS,
)
_BESIDE_SOURCES = re.compile(r".*\.(d|ctxt|bluej)|tempCodeRunnerFile\..*", _FLAGS)
_CONFLICT_COPY = re.compile(
    r"\.sync-conflict-\d{8}-\d{6}(-\w+)?"  # Syncthing
    r"| ?\(.*(conflicted copy|c[oó]pia em conflito|copia en conflicto)[^/]*\)"  # Dropbox
    r"|_conflict-\d{8}-\d{6}"  # ownCloud
    r"| ?\(SFConflict [^()]*\)",  # Seafile
    _FLAGS,
)


def original_of(path: str) -> str | None:
    """Return the file of which this is a sync tool's conflict copy, or None if it is none."""
    whole = unicodedata.normalize("NFC", path)
    plain = "/".join(_CONFLICT_COPY.sub("", part) for part in whole.split("/"))
    return None if plain == whole else plain


def is_conflict_copy(path: str) -> bool:
    return original_of(path) is not None


def is_left_by_ide(name: str, is_at_top: bool) -> bool:
    """Return whether this names an object file, an executable or an IDE's project file.

    Below the top level, which means within a student's folder, a tool's own files and folders count
    too.
    """
    patterns = [_BUILT] if is_at_top else [_BUILT, _TOOLING, _BESIDE_SOURCES]
    return any(each.fullmatch(name) for each in patterns)


def is_system_file(name: str) -> bool:
    """Return whether an operating system made this for itself, as it does `Thumbs.db`."""
    return bool(_SYSTEM.fullmatch(name))


def is_stray(name: str) -> bool:
    """Return whether this is a hidden or system file, a backup or an unfinished download."""
    return name.startswith(".") or is_system_file(name) or bool(_TEMPORARY.fullmatch(name))


def is_clutter(name: str) -> bool:
    """Return whether this is a stray file, or a folder such as `venv` that a tool fills."""
    return is_stray(name) or bool(_TOOLING.fullmatch(name))
