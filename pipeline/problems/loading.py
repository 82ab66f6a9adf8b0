"""Turns a file or an entry point into problems, and checks that they are well formed."""

import inspect
import sys
import zlib
from contextlib import redirect_stdout
from importlib.machinery import ModuleSpec, SourceFileLoader
from importlib.util import module_from_spec
from pathlib import Path
from types import ModuleType
from typing import Any

from pipeline.errors import ProblemError
from pipeline.kit.case import Case
from pipeline.kit.problem import (
    ClosedBy,
    Counted,
    OneCase,
    Problem,
    Sample,
    UntilEnd,
    problem_error,
)
from pipeline.kit.shapes import shapes_of
from pipeline.messages.text import Text, joined


def load_file(path: Path) -> list[Problem[Any]]:
    """Run a Python file, and return an instance of each problem that it defines."""
    return load_problems(_executed(path))


def load_exercise_problem(path: Path, name: str) -> Problem[Any]:
    """Load an exercise's `problem.py`. The problem is given `name`, and needs no `solve`."""
    try:
        with redirect_stdout(sys.stderr):
            module = _executed(path)
        own = _classes_in(module)
        if not own:
            raise ProblemError(Text("{path}: it defines no Problem", path=path))
        kind = own[-1]
        # An exercise's name may have digits, so it is set only after the class is checked.
        kind.name, kind.__abstractmethods__ = "exercise", frozenset()
        problem = instantiate(kind)
    except (Exception, SystemExit) as cause:
        raise problem_error(name, cause) from cause
    kind.name = name
    return problem


def _executed(path: Path) -> ModuleType:
    """Run a file as a new module.

    It is compiled from source each time, since a cached .pyc can miss an edit made within a second.
    """
    source = path.read_bytes()
    name = f"pipeline_problem_{path.stem}_{zlib.crc32(source):x}"
    module = module_from_spec(ModuleSpec(name, SourceFileLoader(name, str(path))))
    module.__file__ = str(path)
    sys.modules[module.__name__] = module  # pydantic resolves annotations through it
    exec(compile(source, path, "exec"), module.__dict__)
    return module


def _classes_in(found: object) -> list[type[Problem[Any]]]:
    """Return the `Problem` subclasses that a module itself defines, or `found` if it is one."""
    if not isinstance(found, ModuleType):
        return [found] if isinstance(found, type) and issubclass(found, Problem) else []
    classes = (each for each in vars(found).values() if isinstance(each, type))
    return [e for e in classes if issubclass(e, Problem) and e.__module__ == found.__name__]


def load_problems(found: object) -> list[Problem[Any]]:
    """Return an instance of each problem in `found`, a module or a `Problem` subclass."""
    classes = _classes_in(found)
    named = [each for each in classes if hasattr(each, "name")] or classes
    if not named:
        raise ProblemError(
            Text("{path}: it defines no Problem", path=getattr(found, "__file__", found))
        )
    return [instantiate(each) for each in dict.fromkeys(named)]


def instantiate(kind: type[Problem[Any]]) -> Problem[Any]:
    """Return an instance of a problem's class. Raise `ProblemError` if it is malformed."""
    try:
        _check_form(kind)
    except ProblemError as fault:
        raise ProblemError(joined(": ", _location(kind), fault)) from None
    return kind()


def file_of(problem: Problem[Any] | type[Problem[Any]]) -> str:
    """Return the file that defines a problem, or else the name of its module."""
    return getattr(sys.modules.get(problem.__module__), "__file__", None) or problem.__module__


def _check_form(kind: type[Problem[Any]]) -> None:
    if getattr(kind, "__abstractmethods__", None):
        raise ProblemError(Text("{kind} needs a solve method", kind=kind.__name__))
    if isinstance(kind.aliases, str):
        raise ProblemError(Text("aliases must be a list of names"))
    for name in (getattr(kind, "name", None), *kind.aliases):
        if not isinstance(name, str) or not name.isalpha():
            raise ProblemError(
                Text(
                    "{kind}'s name must be letters only, not {name!r}",
                    kind=kind.__name__,
                    name=name,
                )
            )
    schema = getattr(kind, "schema", None)
    if not (isinstance(schema, type) and issubclass(schema, Case)):
        raise ProblemError(Text("{kind}'s schema must be a subclass of Case", kind=kind.__name__))
    if not isinstance(kind.cases, OneCase | UntilEnd | ClosedBy | Counted):
        raise ProblemError(
            Text("cases must be OneCase(), UntilEnd(), ClosedBy(text) or Counted(most)")
        )
    if not all(isinstance(sample, Sample) for sample in kind.samples):
        raise ProblemError(Text("samples must be a list of Sample(input, output)"))
    if not kind.__module__.startswith(f"{__package__}."):  # built-in schemas are built on first use
        shapes_of(schema)


def _location(kind: type[Problem[Any]]) -> str:
    try:
        return f"{file_of(kind)}:{inspect.getsourcelines(kind)[1]}"
    except (OSError, TypeError):
        return file_of(kind)
