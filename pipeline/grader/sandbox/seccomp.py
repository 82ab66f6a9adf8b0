"""The seccomp filter that bubblewrap loads. It refuses system calls that no exercise needs."""

import errno
import platform
import struct

_ARCHITECTURES = {"x86_64": (0, 0xC000003E), "aarch64": (1, 0xC00000B7)}
_REFUSED = {  # name: (x86_64, aarch64)
    "socket": (41, 198),
    # These would keep data from one test to the next, or hold memory that is not measured.
    "shmget": (29, 194),
    "semget": (64, 190),
    "msgget": (68, 186),
    "mq_open": (240, 180),
    "add_key": (248, 217),
    "request_key": (249, 218),
    "keyctl": (250, 219),
    "memfd_create": (319, 279),
    "memfd_secret": (447, 447),
    "fallocate": (285, 47),
    # These could reach the launcher, which takes the measurements.
    "ptrace": (101, 117),
    "process_vm_readv": (310, 270),
    "process_vm_writev": (311, 271),
    "setpriority": (141, 140),
    "ioprio_set": (251, 30),
    "sched_setaffinity": (203, 122),
    "sched_setattr": (314, 274),
    "sched_setparam": (142, 118),
    "sched_setscheduler": (144, 119),
    # These open large parts of the kernel.
    "unshare": (272, 97),
    "setns": (308, 268),
    "bpf": (321, 280),
    "io_uring_setup": (425, 425),
    "perf_event_open": (298, 241),
    "userfaultfd": (323, 282),
}
_CLONE, _CLONE3, _PRLIMIT = (56, 220), 435, (302, 261)
_CLONE_NEWUSER, _X32_CALLS, _LAUNCHER_PID = 0x10000000, 0x40000000, 1
_LOAD, _IF_EQUAL, _IF_AT_LEAST, _IF_ANY_BIT, _RETURN = 0x20, 0x15, 0x35, 0x45, 0x06
_NUMBER, _ARCHITECTURE, _FIRST_ARGUMENT, _SECOND_ARGUMENT = 0, 4, 16, 24
_ALLOW, _KILL, _FAIL = 0x7FFF0000, 0x80000000, 0x00050000


def is_supported() -> bool:
    return platform.machine() in _ARCHITECTURES


def compiled_filter(allows_tracing: bool) -> bytes:
    """Return the filter for this machine, as classic BPF.

    An instruction is: operation, skip if true, skip if false, operand.
    """
    column, architecture = _ARCHITECTURES[platform.machine()]
    refuse = (_RETURN, 0, 0, _FAIL | errno.EPERM)
    allow = (_RETURN, 0, 0, _ALLOW)
    program = [
        (_LOAD, 0, 0, _ARCHITECTURE),
        (_IF_EQUAL, 1, 0, architecture),
        (_RETURN, 0, 0, _KILL),
        (_LOAD, 0, 0, _NUMBER),
        (_IF_AT_LEAST, 0, 1, _X32_CALLS),
        refuse,
        # A filter cannot see clone3's flags; on this error, libc falls back to clone.
        (_IF_EQUAL, 0, 1, _CLONE3),
        (_RETURN, 0, 0, _FAIL | errno.ENOSYS),
    ]
    if allows_tracing:  # ptrace may then target any process but the launcher
        program += [(_IF_EQUAL, 0, 4, _REFUSED["ptrace"][column]), (_LOAD, 0, 0, _SECOND_ARGUMENT)]
        program += [(_IF_EQUAL, 0, 1, _LAUNCHER_PID), refuse, allow]
    for numbers in _REFUSED.values():
        program += [(_IF_EQUAL, 0, 1, numbers[column]), refuse]
    for call, test, operand in (
        (_CLONE, _IF_ANY_BIT, _CLONE_NEWUSER),
        (_PRLIMIT, _IF_EQUAL, _LAUNCHER_PID),
    ):
        program += [(_IF_EQUAL, 0, 4, call[column]), (_LOAD, 0, 0, _FIRST_ARGUMENT)]
        program += [(test, 0, 1, operand), refuse, allow]
    return b"".join(struct.pack("=HBBI", *instruction) for instruction in [*program, allow])
