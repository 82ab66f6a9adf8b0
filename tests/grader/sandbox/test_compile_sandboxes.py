"""Builds share a sandbox and a head start, and no program can tell."""

import psutil
import pytest

from pipeline.grader.sandbox.building import build, prepare_head_start
from pipeline.grader.sandbox.compile_sandboxes import shared_compile_sandboxes, sharing_for
from pipeline.grader.sandbox.compiling import BuildFailed
from pipeline.grader.sandbox.languages import load_languages
from pipeline.grader.sandbox.program import Program
from pipeline.grader.sandbox.sandbox import RunLimits
from pipeline.reading.source import Source

pytestmark = pytest.mark.needs("sandbox", "g++", "javac")
LANGUAGES = {each.name: each for each in load_languages({})}
LIMITS = RunLimits(cpu_seconds=10, wall_seconds=60, memory_kb=256 << 10, output_bytes=1 << 20)
EVERYTHING = "#include <bits/stdc++.h>\n"


@pytest.fixture
def compile_sandboxes():
    with shared_compile_sandboxes() as made:
        yield made


def output_of(program, compile_sandboxes):
    with (
        build(program, True, compile_sandboxes=compile_sandboxes) as built,
        built.run(Source(b"41"), LIMITS) as run,
    ):
        return run.output.read(0, 100).decode().strip()


@pytest.mark.parametrize(
    ("count", "workers", "has_compile_sandboxes", "has_head_start"),
    [
        (1, 1, False, False),
        (2, 2, False, False),
        (6, 2, True, False),
        (7, 2, True, True),
    ],
)
def test_only_enough_builds_share_anything(count, workers, has_compile_sandboxes, has_head_start):
    java = LANGUAGES["java"]
    sharing = sharing_for([Program.of_one_file(java, java.self_test)] * count, workers)
    assert sharing == (has_compile_sandboxes, [java] if has_head_start else [])


def test_a_build_finds_nothing_of_the_one_before(compile_sandboxes):
    c = LANGUAGES["c"]
    files = {"main.c": '#include "own.h"\nint main() { printf("%d", N); }', "own.h": "#define N 7"}
    assert output_of(Program(c, files, [["main.c"]], "main.c"), compile_sandboxes) == "7"
    with pytest.raises(BuildFailed) as failure:
        output_of(Program.of_one_file(c, files["main.c"]), compile_sandboxes)
    assert "own.h: No such file" in failure.value.output
    assert output_of(Program.of_one_file(c, c.self_test), compile_sandboxes) == "42"


@pytest.mark.needs("node")
def test_each_language_keeps_one_sandbox_with_its_own_limits(compile_sandboxes):
    def sandboxes_after(name):
        language = LANGUAGES[name]
        assert (
            output_of(Program.of_one_file(language, language.self_test), compile_sandboxes) == "42"
        )
        return {each.pid for each in psutil.Process().children() if each.name() == "bwrap"}

    first = sandboxes_after("c")
    assert first and sandboxes_after("c") == first
    assert len(sandboxes_after("javascript") - first) == 1


def test_a_precompiled_header_is_only_for_a_source_that_opens_with_it(compile_sandboxes):
    cpp = LANGUAGES["cpp"]
    prepare_head_start(cpp, compile_sandboxes)
    body = 'int main() { assert(puts("checked")); }'
    plain = Program.of_one_file(cpp, f"// by Ana\n{EVERYTHING}{body}")
    with_macro = Program.of_one_file(cpp, f"#define NDEBUG\n{EVERYTHING}{body}")
    in_comment = Program.of_one_file(cpp, f"// C:\\aulas\\\n{EVERYTHING}{body}")
    assert compile_sandboxes.head_start_for(plain)
    assert not compile_sandboxes.head_start_for(
        with_macro
    ) and not compile_sandboxes.head_start_for(in_comment)
    assert (output_of(plain, compile_sandboxes), output_of(with_macro, compile_sandboxes)) == (
        "checked",
        "",
    )


def test_java_builds_with_its_head_start(compile_sandboxes):
    java = LANGUAGES["java"]
    prepare_head_start(java, compile_sandboxes)
    program = Program.of_one_file(java, java.self_test)
    assert (
        compile_sandboxes.head_start_for(program) and output_of(program, compile_sandboxes) == "42"
    )


@pytest.mark.parametrize(
    ("overrides", "is_by_gold"),
    [
        ({}, True),
        ({"linker": {"tool": "ld.absent", "flags": ["-fuse-ld=absent"]}}, False),
        ({"linker": {"tool": "ld.gold", "flags": ["-fuse-ld=gold", "-Wl,--unknown"]}}, False),
        ({"build": ["gcc", "-o", "{folder}/.program", "{sources}"]}, False),
    ],
)
def test_the_quicker_linker_is_used_where_it_works(overrides, is_by_gold):
    c = load_languages({"c": overrides})[0]
    with build(Program.of_one_file(c, c.self_test), True) as built:
        assert (b".note.gnu.gold-version" in (built.folder / ".program").read_bytes()) is is_by_gold


def test_a_failure_to_link_is_in_the_usual_linkers_words():
    with pytest.raises(BuildFailed) as failure:
        output_of(Program.of_one_file(LANGUAGES["c"], "int f(); int main() { f(); }"), None)
    assert "undefined reference to `f'" in failure.value.output


def checked_late(source, compile_sandboxes):
    """Return what the syntax check said after one run, and whether it needed a sandbox."""
    program = Program.of_one_file(LANGUAGES["python"], source)
    with build(program, True, compile_sandboxes=compile_sandboxes, may_skip_check=True) as built:
        with built.run(Source(b""), LIMITS):
            pass
        said = built.compile().said
    return said, any(each.name() == "bwrap" for each in psutil.Process().children())


def test_a_clean_run_needs_no_syntax_check(compile_sandboxes):
    assert checked_late("print(1)", compile_sandboxes) == ("", False)


def test_a_run_that_fails_or_warns_is_followed_by_the_syntax_check(compile_sandboxes):
    assert checked_late("1 / 0", compile_sandboxes) == ("", True)
    assert "SyntaxWarning" in checked_late("x = 1\nprint(x is 1)", compile_sandboxes)[0]
    with pytest.raises(BuildFailed) as failure:
        checked_late("print(1", compile_sandboxes)
    assert "SyntaxError" in failure.value.output
