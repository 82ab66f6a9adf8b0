"""What every job of a daemon is given, and the kinds of job."""

from dataclasses import dataclass
from enum import Enum

from pipeline.archives.names import is_archive
from pipeline.grader.judging.options import Options
from pipeline.grader.programs.sources import may_be_source
from pipeline.grader.sandbox.languages import language_of
from pipeline.jobs.catalog import Catalog
from pipeline.problems.registry import Registry
from pipeline.reading.roles import Role, mark

_SMALL_FILE = 256 << 10


class Kind(Enum):
    INPUT = "input"
    ANSWER = "answer"
    WORK = "work"  # an archive or a program, which is graded into a folder of reports


@dataclass(frozen=True)
class JobContext:
    inbox: str
    outbox: str
    registry: Registry
    options: Options
    lang: str
    settle: float
    max_input_size: int
    run_programs: bool

    def catalog(self) -> Catalog:
        """As the problems folder is now."""
        limit = self.options.max_answer_size
        return Catalog(self.registry, limit, lambda: self.options, self.run_programs)

    def kind_of(self, name: str) -> Kind:
        languages = self.options.languages
        if is_archive(name) or language_of(name, languages):
            return Kind.WORK
        # A header, a notebook, or Notepad's ex1.c.txt.
        if self.is_students(name) and may_be_source(name.removesuffix(".txt"), languages):
            return Kind.WORK
        return Kind.ANSWER if mark(name).role is Role.ANSWER else Kind.INPUT

    def is_students(self, name: str) -> bool:
        return self.run_programs and "/" in name


def is_small(kind: Kind, size: int) -> bool:
    return kind is not Kind.WORK and size <= _SMALL_FILE
