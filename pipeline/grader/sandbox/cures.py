"""Advice on what to change on a machine where the sandbox does not start."""

import re
from contextlib import suppress
from pathlib import Path

from pipeline.messages.text import Text, joined

_REFUSAL = re.compile("not permitted|permission|namespace|uid map", re.IGNORECASE)
_GENERAL = Text("It needs bubblewrap (apt install bubblewrap) and unprivileged user namespaces")
_APPARMOR = Text(
    "AppArmor restricts user namespaces here, as it does since Ubuntu 24.04. Put"
    " `abi <abi/4.0>, profile bwrap /usr/bin/bwrap flags=(unconfined) { userns,"
    " }` in /etc/apparmor.d/bwrap, and run `sudo apparmor_parser -r"
    " /etc/apparmor.d/bwrap`"
)
_CONTAINER = Text(
    "This is a container, whose default rules forbid the sandbox. Start it with"
    " `docker run --security-opt seccomp=unconfined --security-opt"
    " apparmor=unconfined --security-opt systempaths=unconfined` (for Podman,"
    " `--security-opt unmask=ALL`)"
)
_SWITCHES = {"user.max_user_namespaces": 15000, "kernel.unprivileged_userns_clone": 1}


def cure_for(cause: str, root: Path = Path("/")) -> str:
    """Return advice for bubblewrap's error `cause`. The machine's state is read below `root`."""
    if not _REFUSAL.search(cause):
        return _GENERAL
    cures = [
        Text(
            "User namespaces are turned off: run `sudo sysctl {name}={value}`",
            name=name,
            value=value,
        )
        for name, value in _SWITCHES.items()
        if _sysctl(root, name) == "0"
    ]
    if (root / ".dockerenv").exists() or (root / "run/.containerenv").exists():
        cures.append(_CONTAINER)
    if _sysctl(root, "kernel.apparmor_restrict_unprivileged_userns") == "1":
        cures.append(_APPARMOR)
    return joined(". ", *cures) or _GENERAL


def _sysctl(root: Path, name: str) -> str | None:
    with suppress(OSError):
        return (root / "proc/sys" / name.replace(".", "/")).read_text().strip()
    return None
