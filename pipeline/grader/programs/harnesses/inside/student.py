"""Gives the student's files to the teacher's tests, under the names that the tests import."""

from __future__ import annotations

import builtins
import dis
import os
import sys
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from importlib.machinery import ModuleSpec, PathFinder, SourceFileLoader
from types import CodeType, FrameType, ModuleType
from typing import Any

# A star import would make these part of the teacher's tests, unless the tests name them.
_TEST_PREFIXES = ("_", "test", "Test", "setup", "setUp", "teardown", "tearDown", "pytest")
_OPERATORS = """getitem neg add radd sub rsub mul rmul truediv rtruediv floordiv rfloordiv mod rmod
    pow rpow or ror and rand"""


class MissingName(BaseException):
    """A test used a name that the student lacks. `pytest.raises(Exception)` cannot catch it."""

    def __str__(self) -> str:
        return f"name {self.args[0]!r} is not defined"


class Placeholder:
    """Stands for a name that the student lacks, so that the tests can still be collected."""

    def __init__(self, name: str, student: StudentModules) -> None:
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

    def __iter__(self) -> Iterator[Any]:
        raise MissingName(self._name)


for _operator in _OPERATORS.split():
    setattr(Placeholder, f"__{_operator}__", Placeholder.__call__)


class StudentModules:
    """An import hook, which finds and loads the student's modules.

    `modules` has the file of each module that the tests may import, by the last part of its name.
    `packages` are the names that only hold such modules.
    """

    def __init__(
        self, folder: str, tests: str, modules: dict[str, str], packages: Sequence[str]
    ) -> None:
        self.folder, self.tests = folder + "/", tests + "/"
        self.is_collecting = True
        self.is_listing = False  # then no name is missing, so that no test is skipped for one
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
        origin = self.folder + self._modules.get(last, "")
        is_own = os.path.dirname(origin) in (path or ())  # as `from src.conta import` is
        if path and not is_own and not next(iter(path)).startswith(self.tests[:-1]):
            return None
        if last not in self._modules:
            return ModuleSpec(name, None, is_package=True)
        loader: Any = self
        spec = ModuleSpec(name, loader, origin=origin, is_package=name in self._packages)
        spec.has_location = True
        return spec

    def get_code(self, name: str) -> CodeType | None:
        """Return a module's code, for `runpy`."""
        path = self.folder + self._modules[name.rpartition(".")[2]]
        return SourceFileLoader(name, path).get_code(name)

    def create_module(self, spec: ModuleSpec) -> None:
        """Leave it to Python to make the module."""

    def exec_module(self, module: ModuleType) -> None:
        """Load a student's file as a module. A file loaded under another name is not run again."""
        name, path = module.__name__, module.__file__ or ""
        stem = os.path.splitext(os.path.basename(path))[0]
        earlier = self._loaded.get(path) or sys.modules.get(stem)
        if earlier and getattr(earlier, "__file__", None) == path and earlier.__name__ != name:
            sys.modules[name] = module = earlier
        else:
            if stem not in self._modules and not self._has_namesake(stem):
                sys.modules.setdefault(stem, module)
            self._watch(module)
            self.run(module)
        self._watch(module)

    def _watch(self, module: ModuleType) -> None:
        vars(module).setdefault("__getattr__", lambda name: self._missing(module, name))

    def run(self, module: ModuleType) -> None:
        """Run the file of a module, which can import those beside it."""
        path = module.__file__ or ""
        self._loaded[path] = module
        for folder in (os.path.dirname(path), self.folder):
            if folder not in sys.path:
                sys.path.append(folder)
        try:
            with self._own_modules_first(os.path.dirname(path)):
                SourceFileLoader(module.__name__, path).exec_module(module)
        except BaseException as error:
            self.load_error = self.load_error or error
            raise

    @contextmanager
    def _own_modules_first(self, folder: str) -> Iterator[None]:
        """Within the block, prefer the modules in `folder` to the tests' and to Python's own."""
        names = (each[:-3] for each in os.listdir(folder) if each.endswith(".py"))
        own = {n: f"{folder}/{n}.py" for n in names if self._has_namesake(n)}
        theirs = {name: sys.modules.pop(name) for name in own if name in sys.modules}
        sys.modules.update(
            {n: self._loaded[path] for n, path in own.items() if path in self._loaded}
        )
        sys.path.insert(0, folder)
        try:
            yield
        finally:
            with suppress(ValueError):  # the student's code may have changed the path
                sys.path.remove(folder)
            self._loaded.update({own[n]: sys.modules.pop(n) for n in own if n in sys.modules})
            sys.modules.update(theirs)

    def _has_namesake(self, module: str) -> bool:
        """Return whether the tests, or Python's libraries, have a module of this name."""
        elsewhere = [each for each in sys.path if not (each + "/").startswith(self.folder)]
        return PathFinder.find_spec(module, elsewhere) is not None

    def _missing(self, module: ModuleType, name: str) -> Any:
        """Return a placeholder for a name that a module lacks, if a test asks; or else raise."""
        caller = sys._getframe(2)  # the code that asked, above the module's `__getattr__`
        is_plain = not name.startswith("__")
        is_written = is_plain and name in caller.f_code.co_names  # and not given to `hasattr`
        if self.is_in_tests(caller.f_code):
            if name == "__all__":
                return self._for_star_import(module, caller)
            if is_written or (is_plain and self.is_listing):
                return Placeholder(name, self)()
        elif is_written and caller.f_globals is vars(module):
            raise MissingName(name)  # this file stands in for a module that it imports itself
        raise AttributeError(f"module {module.__name__!r} has no attribute {name!r}")

    def _for_star_import(self, module: ModuleType, caller: FrameType) -> list[str]:
        """Return the student's names, and a placeholder for each other that the tests lack."""
        used = {each.argval for each in instructions_in(caller.f_code) if is_global_read(each)}
        own = [name for name in vars(module) if name in used or not name.startswith(_TEST_PREFIXES)]
        lacking = sorted(used - {*own, *caller.f_globals, *dir(builtins)})
        caller.f_globals.update({name: Placeholder(name, self) for name in lacking})
        return [name for name in own if not name.startswith("__")]


def instructions_in(code: CodeType) -> Iterator[dis.Instruction]:
    """Yield the bytecode instructions of a code object, and of the functions nested in it."""
    yield from dis.get_instructions(code)
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from instructions_in(constant)


def is_global_read(instruction: dis.Instruction) -> bool:
    return instruction.opname in ("LOAD_GLOBAL", "LOAD_NAME")
