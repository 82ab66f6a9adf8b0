"""A mix of inputs, answers, programs and archives, and what must have become of it."""

import json
import os
from contextlib import suppress
from hashlib import sha256
from itertools import takewhile
from pathlib import Path

from tests.support.command import LOTERIA, LOTERIA_ANSWER
from tests.support.daemon import Site, is_of_a_member, numbered_input
from tests.support.grading import zipped
from tests.support.lab import PRODUCT, SUM, WRONG, write_problems

TESTS = {"tests/1.in": "1 1\n", "tests/1.out": "2\n"}
CLASS = {"ana/a.c": SUM, "bia/b.py": "print(3)", "caio/c.c": "int main("}
MIX = {  # by name; an answer follows its input
    "loteria_{n}.in": LOTERIA,
    "loteria_{n}.sol": LOTERIA_ANSWER,
    "tenta_{n}.txt": b"2 1 1\n0\n",
    "s{s}/ex1_{n}.c": SUM.encode(),
    "s{s}/ex2_{n}.py": b"print(int('x'))\n",
    "s{s}/ex2.c": WRONG.encode(),  # again and again
    "s{s}/lista_{n}.zip": zipped({"ex1.c": WRONG, "ex2.c": PRODUCT}),
    "turma_{n}.zip": zipped(TESTS | CLASS),
    "lote_{n}.zip": zipped({"loteria.in": LOTERIA, "a/tenta.txt": "2 1 1\n0\n"}),
    "s{s}/tenta.zip": zipped({f"{n}.in": numbered_input(n)[0] for n in range(260)}),  # in parts
}
KINDS = {sha256(content).hexdigest(): name for name, content in MIX.items()}


class Traffic(Site):
    def __init__(self, root):
        root.mkdir()
        super().__init__(root)
        write_problems(self)
        self.dropped = []
        self.rounds = 0
        self._finished = 0  # drops that the log has an outcome for
        self._bytes_read = 0  # of the log

    def start(self, *flags, **options):
        return super().start(*flags, log_size="1GiB", **options)  # the check reads one log

    def drop_round(self):
        """A name that is still in the inbox is not used: the file there would be replaced."""
        self.rounds += 1
        for template, content in MIX.items():
            name = template.format(n=f"v{self.rounds}x", s=self.rounds % 5)
            if not (self.inbox / name).exists():
                self.drop(name, content)
                self.dropped.append(content)

    def backlog(self):
        """The number of drops with no outcome yet. Only the log's new lines are read."""
        with suppress(FileNotFoundError), open(self.outbox / "pipeline.jsonl", "rb") as log:
            log.seek(self._bytes_read)
            lines = list(takewhile(lambda line: line.endswith(b"\n"), log))
            self._bytes_read += sum(map(len, lines))
            self._finished += len([job for job in _jobs_in(lines) if not is_of_a_member(job)])
        return len(self.dropped) - self._finished

    def outcomes(self):
        """By the kind of drop: every different outcome that one of that kind had."""
        found = {name: set() for name in MIX}
        for path in self.outbox.rglob("*.json"):
            if path.name not in ("results.json", "files.json"):
                record = json.loads(path.read_text())
                if is_of_a_member(record):
                    continue
                said = (record["status"], record["verdict"], record["message"], _result_of(path))
                found[KINDS[record["sha256"]]].add(said)
        return found

    def check(self, quiet):
        self.assert_one_outcome_each(self.dropped)
        for name, outcomes in self.outcomes().items():
            assert outcomes == quiet[name], (name, outcomes - quiet[name])


class TrafficWithKills(Traffic):
    """Only where the daemon is killed may the log hold a half-written line."""

    def jobs(self):
        return _jobs_in((self.outbox / "pipeline.jsonl").read_bytes().splitlines())


def _jobs_in(lines):
    events = []
    for line in lines:
        with suppress(ValueError):  # a kill may leave a line half-written
            events.append(json.loads(line))
    return [event for event in events if event["event"] == "job"]


def _result_of(record: Path):
    answer, report = record.with_suffix(".out"), record.with_suffix("") / "results.json"
    if os.path.exists(report):
        submissions = json.loads(report.read_text())["submissions"]
        return tuple(test["verdict"] for each in submissions for test in each["tests"])
    if record.with_suffix("").is_dir():
        files = sorted(record.with_suffix("").rglob("*.*"))
        return tuple((each.name, each.suffix == ".out" and each.read_text()) for each in files)
    return answer.read_text() if answer.exists() else None
