"""What a heap of files is: a class, one student's program, or tests."""

from collections import defaultdict

from pipeline.grading.classes import is_download
from pipeline.grading.files import Files, unwrapped
from pipeline.grading.roles import Role, is_archive, mark, without_archive_suffix
from pipeline.grading.testsets import VPL_FILE
from pipeline.reading.names import folded
from pipeline.sandbox.languages import Language, language_of
from pipeline.sandbox.program import assemble

_TEST_FOLDERS = ("tests", "testes", "data")
_PROJECT_FOLDERS = (
    "src",
    "source",
    "include",
    "lib",
    "bin",
    "obj",
    "build",
    "target",
    "out",
    "test",
)


def inside_class(files: Files, archive: str | None, languages: list[Language]) -> tuple[str, Files]:
    """Zipping a class's folder adds a level, which must not be taken for one student."""
    top, inner = unwrapped(files)
    if not top or is_download(files):
        return "", files
    deeper, innermost = inside_class(inner, None, languages)
    if deeper:
        return f"{top}/{deeper}", innermost
    holders = [own for name, own in _children(inner).items() if name and _has_work(own, languages)]
    is_class = is_download(inner) or (len(holders) > 1 and not is_one_program(inner, languages))
    if archive is not None:
        is_class |= without_archive_suffix(archive) == top or _count_programs(inner, languages) > 1
        is_class |= "" not in _children(inner) and not is_one_program(inner, languages)
    return (top, inner) if is_class else ("", files)


def is_one_program(files: Files, languages: list[Language]) -> bool:
    is_project = all(folded(child) in ("", *_PROJECT_FOLDERS) for child in _children(files))
    return is_project and _count_programs(files, languages) == 1


def split_off_tests(files: Files, languages: list[Language]) -> tuple[Files, Files]:
    """A dropped archive's tests, and its students' work. Either may be empty."""
    children = _children(files)
    has_programs = any(language_of(name, languages) for name in files)
    if "problem.yaml" in files:  # an ICPC package, whose programs are the setter's own
        return files, {}
    tests = {
        n: at
        for top, own in children.items()
        if folded(top) in _TEST_FOLDERS
        for n, at in own.items()
    }
    if not tests and not has_programs and not is_download(files):
        is_test_set = _has_inputs(files) or list(children) == [""]
        return (files, {}) if is_test_set else ({}, files)
    for top, own in children.items() if not tests else ():
        if not top:
            own = {name: at for name, at in own.items() if mark(name).role is not Role.UNMARKED}
        is_students = is_download(own) or any(language_of(name, languages) for name in own)
        if not is_students and (_has_inputs(own) or mark(f"{top}/x").role is Role.ANSWER):
            tests |= own
    work = {name: at for name, at in files.items() if name not in tests}
    return tests, work if _has_work(work, languages) or is_download(work) else {}


def _children(files: Files) -> dict[str, Files]:
    """By their top folder or archive; the loose files are under the empty name."""
    children: dict[str, Files] = defaultdict(dict)
    for name, path in files.items():
        children[name.partition("/")[0] if "/" in name or is_archive(name) else ""][name] = path
    return children


def _has_work(files: Files, languages: list[Language]) -> bool:
    return any(
        language_of(name, languages) or is_archive(name) or mark(name).role is Role.ANSWER
        for name in files
    )


def _has_inputs(files: Files) -> bool:
    """Marked ones; or unmarked ones, such as 1.txt, with their answers beside them."""
    marks = [mark(name) for name in files]
    answered = {each.key for each in marks if each.role is Role.ANSWER}
    return any(name.endswith(VPL_FILE) for name in files) or any(
        each.role is Role.INPUT or (each.role is Role.UNMARKED and each.key in answered)
        for each in marks
    )


def _count_programs(files: Files, languages: list[Language]) -> int:
    """Among the loose files and a project's usual folders."""
    contents = {}
    for name, path in files.items():
        top = folded(name.partition("/")[0]) if "/" in name else ""
        if language_of(name, languages) and top in ("", *_PROJECT_FOLDERS):
            with open(path, "rb") as file:
                contents[name] = file.read(1 << 20)
    program = assemble(contents, languages)
    return 1 + len(program.passed_over) if program else 0
