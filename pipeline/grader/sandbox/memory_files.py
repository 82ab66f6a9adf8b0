"""Files in memory. They are made through libc, since conda-forge's Python has no `memfd_create`."""

import ctypes
import fcntl
import os
from collections.abc import Iterable

_MFD_CLOEXEC, _MFD_ALLOW_SEALING = 1, 2
_F_ADD_SEALS = 1033
_ALL_SEALS = 0xF  # against sealing, shrinking, growing and writing
_libc = ctypes.CDLL(None, use_errno=True)


def memory_file(blocks: Iterable[bytes], sealed: bool) -> int:
    """Return the descriptor of a new file in memory with this content, open at its start."""
    descriptor: int = _libc.memfd_create(b"stream", _MFD_CLOEXEC | _MFD_ALLOW_SEALING)
    if descriptor < 0:
        raise OSError(ctypes.get_errno(), os.strerror(ctypes.get_errno()))
    with open(descriptor, "wb", closefd=False) as file:
        file.writelines(blocks)
    os.lseek(descriptor, 0, os.SEEK_SET)
    if sealed:
        fcntl.fcntl(descriptor, _F_ADD_SEALS, _ALL_SEALS)
    return descriptor
