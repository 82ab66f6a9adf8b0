"""Process 1 of the sandbox: starts a program, limits and measures it, and kills what it leaves.

It runs on the system's Python, 3.9 or later, and starts once for each program, so it imports as
little as it can. A request is a marshalled dict with four descriptors: the three streams, and a
file for copies of the files that are to be kept. The reply is a dict's repr.
"""

from __future__ import annotations

import _ctypes
import marshal
import resource
import sys
import time

TYPE_CHECKING = False
if TYPE_CHECKING:
    import os
    import signal
    import socket
    from typing import Any
else:  # the pure-Python wrappers of these modules would double the start-up time
    import _signal as signal
    import _socket as socket
    import posix as os

PR_SET_DUMPABLE, PR_SET_CHILD_SUBREAPER = 4, 36
ADDR_NO_RANDOMIZE = 0x40000
TICKS = os.sysconf("SC_CLK_TCK")
PAGE_KB = os.sysconf("SC_PAGE_SIZE") // 1024
POLL_SECONDS = 0.015
# A child's peak memory starts from its parent's size, so a small shell forks the program and
# leaves it to us. The program waits on descriptor 3 until its limits are set.
STARTER = 'exec 4<&0; { read _ <&3; exec "$@" <&4 3<&- 4<&-; } & echo $! >&3'


class suppress:
    """A stand-in for `contextlib.suppress`, whose module is slow to import."""

    def __init__(self, kind: type[Exception]) -> None:
        self.kind = kind

    def __enter__(self) -> None:
        pass

    def __exit__(self, _: object, fault: object, __: object) -> bool:
        return isinstance(fault, self.kind)


class CFunction(_ctypes.CFuncPtr):
    """A function of the C library, as the slower `ctypes.CDLL` would give it."""

    _flags_ = _ctypes.FUNCFLAG_CDECL


def serve(channel: socket.socket) -> None:
    """Run one program for each request on the channel, until the channel is closed."""
    libc = _ctypes.dlopen(None)  # type: ignore[arg-type]
    prctl, personality = (CFunction(_ctypes.dlsym(libc, e)) for e in ("prctl", "personality"))
    prctl(PR_SET_DUMPABLE, 0, 0, 0, 0)  # hides our memory and descriptors from the program
    prctl(PR_SET_CHILD_SUBREAPER, 1, 0, 0, 0)
    personality(ADDR_NO_RANDOMIZE)  # so that uninitialized variables give repeatable grades
    signal.signal(signal.SIGINT, signal.SIG_DFL)  # process 1 gets no signal that it does not handle
    signal.pthread_sigmask(signal.SIG_BLOCK, {signal.SIGCHLD})
    os.set_inheritable(channel.fileno(), False)
    pristine_time, pristine_names = scratch_state()
    channel.send(b"{}")
    while True:
        message, attached, _, _ = channel.recvmsg(1 << 20, 64)
        if not message:
            os._exit(0)
        descriptors = memoryview(attached[0][2]).cast("i").tolist()
        for descriptor in descriptors:
            os.set_inheritable(descriptor, False)
        reply = run(marshal.loads(message), descriptors)
        for descriptor in descriptors:
            os.close(descriptor)
        changed_at, names = scratch_state()
        reply["left_files"] = names != pristine_names
        reply["left_traces"] = changed_at != pristine_time
        channel.send(repr(reply).encode())


def run(request: dict[str, Any], descriptors: list[int]) -> dict[str, Any]:
    """Run a program until it ends or passes a limit, and return its status and measurements."""
    for folder in request["folders"]:
        import shutil  # most runs never need it

        shutil.copytree(folder, ".", dirs_exist_ok=True)
    pid = start(request, descriptors[:3])
    began = time.monotonic()
    usages: list[resource.struct_rusage] = []
    status = stopped_for = None
    ticks: dict[int, int] = {}
    peak_kb = last_kb = 0
    next_poll = began + POLL_SECONDS
    while status is None and stopped_for is None:
        signal.sigtimedwait({signal.SIGCHLD}, max(0, next_poll - time.monotonic()))
        status = reap(usages).get(pid)
        if status is not None or time.monotonic() < next_poll:
            continue
        next_poll = time.monotonic() + POLL_SECONDS
        processes = process_stats()
        ticks.update({each: int(stat[11]) + int(stat[12]) for each, stat in processes.items()})
        now_kb = sum(int(stat[21]) for stat in processes.values()) * PAGE_KB
        # A child shares its parent's pages until it execs, so one reading may count them twice.
        peak_kb, last_kb = max(peak_kb, min(now_kb, last_kb)), now_kb
        passed = {
            "output": os.fstat(descriptors[1]).st_size > request["output_bytes"],
            "memory": peak_kb > request["memory_kb"],
            "cpu": sum(ticks.values()) / TICKS > request["cpu_seconds"],
            "wall": time.monotonic() - began > request["wall_seconds"],
            "processes": sum(int(stat[17]) for stat in processes.values()) > request["processes"],
            "scratch": scratch_used() > request["scratch_bytes"],
        }
        stopped_for = next((limit for limit, is_passed in passed.items() if is_passed), None)
    wall = time.monotonic() - began
    queued = seconds_queued() if stopped_for == "wall" else 0
    status = kill_all(usages).get(pid, status)
    cpu = sum(usage.ru_utime + usage.ru_stime for usage in usages)
    return {
        "status": os.waitstatus_to_exitcode(status or 0),
        "stopped_for": stopped_for,
        "cpu_seconds": max(cpu, sum(ticks.values()) / TICKS),
        "wall_seconds": wall,
        "queued_seconds": queued,
        "memory_kb": max(peak_kb, *(usage.ru_maxrss for usage in usages)),
        "kept_files": keep(request["kept_files"], descriptors[3], request["output_bytes"]),
    }


def keep(names: list[str], copies: int, most: int) -> dict[str, int]:
    """Append the first `most` bytes of each file to `copies`, and return how many each gave."""
    sizes = {}
    for name in names:
        with suppress(OSError):
            file = os.open(name, os.O_RDONLY | os.O_NOFOLLOW | os.O_NONBLOCK)
            with open(file, "rb") as stream:
                sizes[name] = os.write(copies, stream.read(most) or b"")
    return sizes


def start(request: dict[str, Any], descriptors: list[int]) -> int:
    """Start the program under its resource limits, and return its pid."""
    gate, theirs = socket.socketpair()
    try:
        copies = enumerate([*descriptors, theirs.fileno()])
        shell = os.posix_spawn(
            "/bin/sh",
            ["sh", "-c", STARTER, "sh", *request["command"]],
            request["environment"],
            file_actions=[(os.POSIX_SPAWN_DUP2, source, target) for target, source in copies],
            setpgroup=0,
            setsigmask=(),
            setsigdef=(signal.SIGPIPE, signal.SIGXFSZ),
        )
        os.waitpid(shell, 0)
        pid = int(gate.recv(32, socket.MSG_DONTWAIT))
        memory = request["memory_kb"] * 1024
        limits = {
            resource.RLIMIT_CPU: int(request["cpu_seconds"]) + 2,
            resource.RLIMIT_DATA: max(4 * memory, memory + (1 << 30)),
            resource.RLIMIT_STACK: request["stack_mb"] << 20 if request["stack_mb"] else memory,
            resource.RLIMIT_FSIZE: request["output_bytes"] + 1,
            resource.RLIMIT_NOFILE: 256,
            resource.RLIMIT_CORE: 0,
        }
        if not request["caps_allocations"]:  # what it really uses is still watched
            del limits[resource.RLIMIT_DATA]
        if os.getpid() == 1:  # with no sandbox, this limit would count all of the user's processes
            limits[resource.RLIMIT_NPROC] = request["processes"]
        for kind, value in limits.items():
            ceiling = resource.getrlimit(kind)[1]
            value = value if ceiling == resource.RLIM_INFINITY else min(value, ceiling)
            resource.prlimit(pid, kind, (value, value))
        gate.send(b"\n")
    finally:
        gate.close()
        theirs.close()
    return pid


def reap(usages: list[resource.struct_rusage], flags: int = os.WNOHANG) -> dict[int, int]:
    """Reap the children that ended, add to `usages`, and return their wait statuses by pid."""
    statuses = {}
    with suppress(ChildProcessError):
        while (child := os.wait4(-1, flags))[0]:
            statuses[child[0]] = child[1]
            usages.append(child[2])
    return statuses


def kill_all(usages: list[resource.struct_rusage]) -> dict[int, int]:
    """Kill and reap all of the program's processes, and return their wait statuses by pid."""
    if os.getpid() == 1:
        with suppress(ProcessLookupError):
            os.kill(-1, signal.SIGKILL)
        return reap(usages, 0)
    statuses = {}
    while processes := process_stats():
        for pid in processes:
            with suppress(ProcessLookupError):
                os.kill(pid, signal.SIGKILL)
        signal.sigtimedwait({signal.SIGCHLD}, POLL_SECONDS)
        statuses.update(reap(usages))
    return statuses


def process_stats() -> dict[int, list[bytes]]:
    """Return, for each of the program's processes, the fields of /proc/PID/stat after the name."""
    me = os.getpid()
    found = {}
    for pid in (int(name) for name in os.listdir("/proc") if name.isdigit()):
        with suppress(OSError), open(f"/proc/{pid}/stat", "rb") as file:
            stat = file.read().rpartition(b")")[2].split()
            if stat and pid != me and (me == 1 or me in (int(stat[1]), int(stat[3]))):
                found[pid] = stat
    return found


def seconds_queued() -> float:
    """Return the longest time that any of the program's threads spent waiting for a processor."""
    longest = 0
    for pid in process_stats():
        with suppress(OSError):
            for thread in os.listdir(f"/proc/{pid}/task"):
                with open(f"/proc/{pid}/task/{thread}/schedstat") as file:
                    longest = max(longest, int(file.read().split()[1]))
    return longest / 1e9


def scratch_used() -> int:
    """Return the bytes used in the sandbox's /tmp; 0 with no sandbox, where the disk is shared."""
    if os.getpid() != 1:
        return 0
    usage = os.statvfs(".")
    return (usage.f_blocks - usage.f_bfree) * usage.f_frsize


def scratch_state() -> tuple[int, list[str] | None]:
    """Return when the scratch folder last changed, and the names in it."""
    with suppress(OSError):
        return os.stat(".").st_ctime_ns, os.listdir(".")
    return 0, None


if __name__ == "__main__":
    serve(socket.socket(fileno=int(sys.argv[1])))
