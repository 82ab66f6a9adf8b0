"""Gives the student's files to the teacher's tests, under the names that the tests import."""

from __future__ import annotations

import builtins
import dis
import os
import sys
from collections.abc import Iterator, Sequence
from importlib.machinery import ModuleSpec, PathFinder, SourceFileLoader
from types import CodeType, FrameType, ModuleType
from typing import Any

# A star import would make these part of the teacher's tests, unless the tests name them.
_OF_TESTS = ("_", "test", "Test", "setup", "setUp", "teardown", "tearDown", "pytest")


class MissingName(BaseException):
    """A test used a name that the student lacks. `pytest.raises(Exception)` cannot catch it."""

    def __str__(self) -> str:
        return f"name {self.args[0]!r} is not defined"


class Placeholder:
    """Stands for a name that the student lacks, so that the tests can still be collected."""

    def __init__(self, name: str, student: Student) -> None:
        self._name, self._student = name, student

    def __call__(self, *_: object, **__: object) -> Any:
        if not self._student.is_collecting:
            raise MissingName(self._name)
        return self

    def __getattr__(self, name: str) -> Any:
        if not self._student.is_in_tests(sys._getframe(1).f_code):
            raise AttributeError(name)
        return self()

    def __mro_entries__(self, _: object) -> tuple[type, ...]:
        return ()

    def __repr__(self) -> str:
        return self._name

    __getitem__ = __call__


class Student:
    """The finder and the loader of the student's modules.

    `modules` has the file of each module that the tests may import, by the last part of its name.
    `packages` are the names that only hold such modules.
    """

    def __init__(
        self, folder: str, tests: str, modules: dict[str, str], packages: Sequence[str]
    ) -> None:
        self.folder, self.tests = folder + "/", tests + "/"
        self.is_collecting = True
        self.load_error: BaseException | None = None
        self._modules, self._packages = modules, packages
        self._installed = sys.path[1:]
        self._loaded: dict[str, ModuleType] = {}  # by path

    def is_in_tests(self, code: CodeType) -> bool:
        return code.co_filename.startswith(self.tests)

    def find_spec(
        self, name: str, path: Sequence[str] | None = None, target: object = None
    ) -> ModuleSpec | None:
        """Return a spec for a module of the student's. An installed library comes first."""
        last = name.rpartition(".")[2]
        if last not in self._modules and name not in self._packages:
            return None
        if path is None and PathFinder.find_spec(name, self._installed):
            return None
        if path and not path[0].startswith(self.tests[:-1]):
            return None
        if last not in self._modules:
            return ModuleSpec(name, None, is_package=True)
        origin = self.folder + self._modules[last]
        loader: Any = self
        spec = ModuleSpec(name, loader, origin=origin, is_package=name in self._packages)
        spec.has_location = True
        return spec

    def create_module(self, spec: ModuleSpec) -> None:
        """Leave it to Python to make the module."""

    def exec_module(self, module: ModuleType) -> None:
        """Run the student's file. Under a second name it is the same module, with its classes."""
        name, path = module.__name__, module.__file__ or ""
        stem = os.path.splitext(os.path.basename(path))[0]
        earlier = self._loaded.get(path) or sys.modules.get(stem)
        if earlier and getattr(earlier, "__file__", None) == path and earlier.__name__ != name:
            sys.modules[name] = module = earlier
        else:
            self._loaded[path] = module
            sys.modules.setdefault(stem, module)
            self.run(module)
        vars(module).setdefault("__getattr__", lambda name: self._missing(module, name))

    def run(self, module: ModuleType) -> None:
        """Run the file of a module, which can import those beside it."""
        path = module.__file__ or ""
        for folder in (os.path.dirname(path), self.folder):
            if folder not in sys.path:
                sys.path.append(folder)
        try:
            SourceFileLoader(module.__name__, path).exec_module(module)
        except BaseException as error:
            self.load_error = self.load_error or error
            raise

    def _missing(self, module: ModuleType, name: str) -> Any:
        """Answer for a name that a student's module lacks."""
        caller = sys._getframe(2)
        if self.is_in_tests(caller.f_code):
            if name == "__all__":
                return self._for_star_import(module, caller)
            if name in caller.f_code.co_names and not name.startswith("__"):  # and not in a string
                return Placeholder(name, self)()
        raise AttributeError(f"module {module.__name__!r} has no attribute {name!r}")

    def _for_star_import(self, module: ModuleType, caller: FrameType) -> list[str]:
        """Return the student's names, and a placeholder for each other that the tests lack."""
        used = {each.argval for each in instructions_in(caller.f_code) if is_global_read(each)}
        own = [name for name in vars(module) if name in used or not name.startswith(_OF_TESTS)]
        lacking = sorted(used - {*own, *caller.f_globals, *dir(builtins)})
        caller.f_globals.update({name: Placeholder(name, self) for name in lacking})
        return [name for name in own if not name.startswith("__")]


def instructions_in(code: CodeType) -> Iterator[dis.Instruction]:
    """Yield the instructions of some code, and of every function that it defines."""
    yield from dis.get_instructions(code)
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from instructions_in(constant)


def is_global_read(instruction: dis.Instruction) -> bool:
    return instruction.opname in ("LOAD_GLOBAL", "LOAD_NAME")
