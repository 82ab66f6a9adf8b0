"""The one result that every report is made from. `results.json` is this, as it stands."""

from datetime import datetime
from typing import Any, Literal

from pydantic import BaseModel, ConfigDict

from pipeline.checking.verdicts import Excerpt, Verdict
from pipeline.messages.notes import Note
from pipeline.reading.diagnostics import Diagnostic


class _Model(BaseModel):
    model_config = ConfigDict(defer_build=True)


class TestResult(_Model):
    name: str
    verdict: Verdict
    cpu_ms: int | None = None
    memory_kb: int | None = None
    message: str = ""
    note: Note | None = None  # the message, for translation
    expected: Excerpt | None = None
    got: Excerpt | None = None
    stderr: str = ""


class Counterexample(_Model):
    input: str
    expected: str
    got: str


class SubmissionResult(_Model):
    name: str
    student_id: str | None = None  # tells apart two students with one name
    problem: str | None
    verdict: Verdict
    score: float | None
    message: str = ""
    note: Note | None = None
    compiler_output: str = ""
    language: str | None = None
    late: bool = False
    upload_path: str | None = None  # where Moodle expects this student's feedback
    tests: list[TestResult]
    counterexample: Counterexample | None = None


class InvalidTest(_Model):
    name: str
    diagnostics: list[Diagnostic]


class SuiteSummary(_Model):
    problem: str | None
    is_generated: bool
    compare: str
    tests: list[str]
    invalid: list[InvalidTest] = []
    wrong_keys: list[TestResult] = []  # supplied keys that the solver disagrees with


class TimeAndMemory(_Model):
    language: str
    cpu_seconds: float
    wall_seconds: float
    memory_mb: int


class Results(_Model):
    format: Literal[1] = 1
    created_at: datetime
    is_audit: bool = False
    is_sandboxed: bool = True
    limits: list[TimeAndMemory] = []
    problems: list[SuiteSummary]
    unpaired: list[str] = []
    skipped: list[str] = []  # entries of archives and folders, each with the reason
    submissions: list[SubmissionResult]


def outcome(name: str, verdict: Verdict, note: Note | None = None, **details: Any) -> TestResult:
    return TestResult(name=name, verdict=verdict, note=note, message=str(note or ""), **details)


def verdict_of(verdicts: list[Verdict]) -> Verdict:
    return next((verdict for verdict in verdicts if verdict != "AC"), "AC")


def score_of(tests: list[TestResult]) -> float | None:
    verdicts = [test.verdict for test in tests]
    if not verdicts or "JE" in verdicts:
        return None
    return round(100 * verdicts.count("AC") / len(verdicts), 2)
