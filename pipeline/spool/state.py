"""What a daemon says of itself, in the file that locks its outbox."""

from typing import Literal

from pydantic import BaseModel, ConfigDict, ValidationError

_BLOCK = 4096  # the file keeps its size, so that it can be rewritten on a full disk


class DaemonState(BaseModel):
    """The state of the daemon that holds an outbox, or of the last one that did."""

    model_config = ConfigDict(defer_build=True)

    format: Literal[1] = 1
    pid: int | None = None
    host: str | None = None
    inbox: str | None = None
    since: str | None = None
    version: str | None = None
    beat_at: float | None = None  # the wall-clock time at which its loop last turned
    trouble: str | None = None  # why it is paused
    totals: dict[str, int] = {}  # of the jobs by status, over all of this outbox's daemons

    @classmethod
    def parse(cls, content: bytes) -> "DaemonState":
        """Return the state in a lock file, or an empty one if the file holds none."""
        try:
            return cls.model_validate_json(content)
        except ValidationError:
            return cls()

    def padded(self) -> bytes:
        """Return it as JSON, filled with spaces to a whole block."""
        content = self.model_dump_json().encode()
        return content + b" " * (-len(content) % _BLOCK)
