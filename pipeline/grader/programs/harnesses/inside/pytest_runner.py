"""Runs the teacher's pytest and unittest files with pytest, and reports each test as events.

`checking/unit_events.py` describes the request on stdin, and the events.
"""

from __future__ import annotations

import inspect
import json
import os
import shutil
import sys
import tempfile
import time
import unittest
from collections import Counter
from collections.abc import Generator
from contextlib import suppress
from typing import Any

import pytest
from _pytest.skipping import evaluate_skip_marks, evaluate_xfail_marks

from .failures import ComparedValues, failure_of, plain_values, shown
from .student import MissingName, Placeholder, StudentModules, instructions_in, is_global_read

# Output is not captured, so that the judge's limit on it holds. No file of settings is read.
_OPTIONS = ("-s", "-qq", "--tb=native", "--continue-on-collection-errors", "-c", os.devnull)
_UNUSED_PLUGINS = ("cacheprovider", "doctest", "junitxml", "pastebin", "faulthandler", "stepwise")
_NO_EVENT_LOOP = "No module named 'pytest_asyncio'"


def main(student: StudentModules, runs_python: bool) -> None:
    """Answer the request on stdin. If the tests run `python`, make sure that there is one."""
    if runs_python and not shutil.which("python"):
        folder = tempfile.mkdtemp(prefix=".")
        os.symlink(sys.executable, f"{folder}/python")
        os.environ["PATH"] += f":{folder}"
    token, action, *words = sys.stdin.read().splitlines()
    plugin = Plugin(student, token, None if action == "list" else words)
    files = dict.fromkeys(student.tests + each.partition("::")[0] for each in words)
    options = [*_OPTIONS, *(word for each in _UNUSED_PLUGINS for word in ("-p", f"no:{each}"))]
    roots = [f"--rootdir={student.tests}", f"--confcutdir={student.tests}"]
    sys.path.append(student.tests[:-1])
    sys.stdout = open(os.devnull, "w")  # noqa: SIM115 - pytest keeps it for its own report
    student.is_listing = action == "list"
    run = pytest.main
    for runner in (pytest, unittest):  # a file of tests may end by calling one, with no guard
        vars(runner)["main"] = lambda *_, **__: 0
    with suppress(SystemExit):  # a student's file may exit as it is imported
        run([*options, *roots, *files], plugins=[plugin])
    plugin.finish()
    os._exit(0)  # a thread that the student left must not hold it up


class Plugin:
    """A pytest plugin that reports the tests with the `wanted` keys, or with None lists all."""

    def __init__(self, student: StudentModules, token: str, wanted: list[str] | None) -> None:
        self._student, self._token, self._wanted = student, token, wanted
        self._events = os.dup(1)  # which a test's `capfd` does not capture
        self._keys: dict[pytest.Item, str] = {}
        self._errors: dict[str, BaseException] = {}  # raised while collecting, by file
        self._compared: ComparedValues | None = None
        self._parameters: dict[str, str] = {}
        self._end: dict[str, Any] = {}

    def pytest_sessionstart(self) -> None:
        sys.stdout = sys.__stdout__

    def pytest_exception_interact(self, node: object, call: pytest.CallInfo[Any]) -> None:
        if isinstance(node, pytest.Collector) and call.excinfo:
            error = call.excinfo.value
            self._errors[node.nodeid.partition("::")[0]] = error.__cause__ or error

    def pytest_collectreport(self, report: pytest.CollectReport) -> None:
        """Report a file that is skipped whole: as broken, if a library is missing."""
        if report.skipped and self._wanted is None:
            file, reason = report.nodeid, report.longrepr[-1]  # type: ignore[index]
            if "could not import" in reason:
                self._send("broken", file=file, message=reason.partition("Skipped: ")[2])
            else:
                self._send("test", key=file, function=file, outcome="skipped")

    @pytest.hookimpl(trylast=True)
    def pytest_collection_modifyitems(self, items: list[pytest.Item]) -> None:
        """Give each test a key that no value of the student's can change, and keep the wanted."""
        self._student.is_collecting = False
        counts: Counter[str] = Counter()
        for item in items:
            code = _code_of(item)
            if isinstance(item, pytest.Function) and code and self._student.is_in_tests(code):
                key = f"{item.parent.nodeid if item.parent else ''}::{item.originalname}"
                counts[key] += 1
                self._keys[item] = f"{key}#{counts[key]}" if hasattr(item, "callspec") else key
                if self._wanted is None:
                    self._list(item, code)
        by_key = {key: item for item, key in self._keys.items()}
        items[:] = [by_key[key] for key in self._wanted or () if key in by_key]

    @pytest.hookimpl(hookwrapper=True)
    def pytest_runtest_protocol(self, item: pytest.Item) -> Generator[None, Any, None]:
        self._compared, self._end = None, {}
        if sys.stdout.closed:  # by the student, in an earlier test
            sys.stdout = open(1, "w", closefd=False)  # noqa: SIM115
        self._parameters = plain_values(getattr(getattr(item, "callspec", None), "params", {}))
        self._send("start", key=self._keys[item], seconds=_cpu_seconds())
        ran = yield
        if not ran.excinfo:
            end = self._end or {"outcome": "skipped"}
            self._send("end", key=self._keys[item], seconds=_cpu_seconds(), **end)

    @pytest.hookimpl(tryfirst=True)
    def pytest_runtest_setup(self, item: pytest.Item) -> None:
        """Fail a test that names a placeholder, which `callable` or `is not None` would pass."""
        names = getattr(getattr(item, "module", None), "__dict__", {})
        if any(isinstance(each, Placeholder) for each in names.values()):
            for each in filter(is_global_read, instructions_in(_code_of(item))):
                if isinstance(names.get(each.argval), Placeholder):
                    raise MissingName(repr(names[each.argval]))

    def pytest_assertrepr_compare(self, op: str, left: object, right: object) -> None:
        self._compared = ComparedValues(shown(left), op, shown(right))

    @pytest.hookimpl(hookwrapper=True)
    def pytest_runtest_makereport(self, call: pytest.CallInfo[Any]) -> Generator[None, Any, None]:
        """Keep the first failure of a test's setup, its call and its teardown."""
        report = (yield).get_result()
        if self._end.get("outcome", "passed") != "passed":
            return
        if report.skipped:
            self._end = {"outcome": "skipped"}
        elif call.excinfo:
            error = call.excinfo.value
            self._end = failure_of(error, self._student, self._compared, self._parameters)
        elif report.failed:
            self._end = {"outcome": "failed", "message": str(report.longrepr)}
        elif report.when == "call":
            self._end = {"outcome": "passed"}

    def finish(self) -> None:
        """Report the files that could not be collected, and the wanted tests that were in them."""
        loading = self._student.load_error
        if self._wanted is None:
            for file, error in self._errors.items():
                self._send("broken", file=file, **failure_of(error, self._student))
        for key in set(self._wanted or ()).difference(self._keys.values()):
            if cause := loading or self._errors.get(key.partition("::")[0]):
                self._send("end", key=key, **failure_of(cause, self._student))
        self._send("done")

    def _list(self, item: pytest.Function, code: Any) -> None:
        *owners, function = inspect.unwrap(item.function).__qualname__.split(".")
        if inspect.iscoroutinefunction(item.function) and not _has_event_loop(item):
            self._send("broken", file=item.nodeid.partition("::")[0], trace=_NO_EVENT_LOOP)
        self._send(
            "test",
            key=self._keys[item],
            label=item.name[len(item.originalname) + 1 : -1],
            file=code.co_filename[len(self._student.tests) :],
            owner="".join(owners[-1:]),
            function=function,
            outcome="skipped" if _is_switched_off(item) else "passed",
        )

    def _send(self, event: str, **fields: object) -> None:
        with suppress(Exception):  # the student may have closed it
            sys.stdout.flush()
        line = json.dumps({"event": event, **fields}, ensure_ascii=False)
        os.write(self._events, f"\n{self._token}{line}\n".encode(errors="replace"))


def _code_of(item: pytest.Item) -> Any:
    """Return the code of a test's own function, below any decorator; or None."""
    function: Any = getattr(item, "function", None)
    return getattr(inspect.unwrap(function), "__code__", None)


def _has_event_loop(item: pytest.Function) -> bool:
    has_plugin = any(map(item.config.pluginmanager.hasplugin, ("asyncio", "anyio", "trio")))
    return has_plugin or (item.cls is not None and issubclass(item.cls, unittest.TestCase))


def _is_switched_off(item: pytest.Function) -> bool:
    """Return whether the teacher marked a test as one to skip, or as expected to fail."""
    if evaluate_skip_marks(item) or evaluate_xfail_marks(item):
        return True
    flags = ("__unittest_skip__", "__unittest_expecting_failure__")
    return any(getattr(each, flag, False) for each in (item.function, item.cls) for flag in flags)


def _cpu_seconds() -> float:
    times = os.times()
    return time.process_time() + times.children_user + times.children_system
