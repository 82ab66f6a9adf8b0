"""The `pattern` comparison, which searches the whole output for a regular expression.

The test's answer is that expression, in POSIX extended syntax.
"""

import subprocess
import sys

from pipeline.compare.options import Comparison
from pipeline.compare.verdicts import Mismatch
from pipeline.compare.views import composed
from pipeline.compare.vpl.terminal import terminal_text
from pipeline.errors import PipelineError
from pipeline.messages.notes import note
from pipeline.messages.text import Text
from pipeline.reading.source import Source

_EXTENDED, _IGNORING_CASE, _BY_LINES = 1, 2, 4
_FOUND, _NOT_FOUND, _INVALID = 0, 3, 4
# The C library's own matcher, in a process with limits: a pattern can take any time or memory.
_MATCHER = f"""
import ctypes, resource, sys
resource.setrlimit(resource.RLIMIT_CPU, (10, 10))
resource.setrlimit(resource.RLIMIT_AS, (1 << 30, 1 << 30))
resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
libc, compiled = ctypes.CDLL(None), ctypes.create_string_buffer(1024)
pattern, _, text = sys.stdin.buffer.read().partition(b"\\0")
if libc.regcomp(compiled, pattern, int(sys.argv[1])):
    sys.exit({_INVALID})
sys.exit({_NOT_FOUND} if libc.regexec(compiled, text, 0, None, 0) else {_FOUND})
"""


def compare(given: Source, expected: Source, got: Source, how: Comparison) -> Mismatch | None:
    pattern = composed(expected.read(0, expected.size))
    status = _search(pattern, terminal_text(got), how)
    if status == _FOUND:
        return None
    if status != _NOT_FOUND:
        raise PipelineError(Text("matching the pattern took too much time or memory"))
    shown = pattern.decode(errors="replace")
    return Mismatch(
        "WA", note("no-match", "nothing in the output matches /{pattern}/", pattern=shown)
    )


def is_valid(pattern: bytes, how: Comparison) -> bool:
    return _search(pattern, b"", how) in (_FOUND, _NOT_FOUND)


def _search(pattern: bytes, text: bytes, how: Comparison) -> int:
    flags = _EXTENDED
    if not how.case_sensitive:
        flags |= _IGNORING_CASE
    if how.by_lines:
        flags |= _BY_LINES
    command = [sys.executable, "-I", "-S", "-c", _MATCHER, str(flags)]
    given = pattern.partition(b"\0")[0] + b"\0" + text
    return subprocess.run(command, input=given, capture_output=True, env={"LC_ALL": "C"}).returncode
