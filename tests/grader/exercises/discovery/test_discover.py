import pytest

from pipeline import UsageError
from tests.support.grading import SUM, TWO_TESTS, exercise, under
from tests.support.matching import matching_of

PROGRAM = "print()"


def discovered(files, /, *students, **options):
    """Each of `students` is their files' names, with spaces between."""
    work = {f"c/s{n}x/{file}": PROGRAM for n, own in enumerate(students) for file in own.split()}
    return matching_of(files | work, **options).assignment


def names(assignment):
    return [each.name for each in assignment.exercises]


def inferred(assignment):
    return [each.id for each in assignment.inferences]


def in_folders(*folders):
    return {n: text for each in folders for n, text in exercise("a + b", f"t/{each}").items()}


@pytest.mark.parametrize("folders", ["ex1 ex2", "questao2 questao10", "A B", "bonus ex1"])
def test_folders_named_like_exercises_are_a_list_whatever_the_class_did(folders):
    assignment = discovered(in_folders(*folders.split()), "main.py", "main.py")
    assert (names(assignment), inferred(assignment)) == (folders.split(), [])


@pytest.mark.parametrize("declaration", ["exercise.toml", "solution.c"])
@pytest.mark.parametrize(
    ("folder", "files", "expected"),
    [("t", "soma.py vezes.py", [None]), ("t/soma", "main.py", ["soma", "vezes"])],
)
def test_a_declaration_beats_the_whole_class(declaration, folder, files, expected):
    tests = in_folders("soma", "vezes") | {f"{folder}/{declaration}": ""}
    assignment = discovered(tests, files, files)
    assert (names(assignment), inferred(assignment)) == (expected, [])


@pytest.mark.parametrize(
    ("folders", "students", "expected", "said"),
    [
        ("soma vezes", ["soma.py", "vezes.py", "a.py"], ["soma", "vezes"], "list-by-vote"),
        ("soma vezes", ["soma.py vezes.py", "a.py"], [None], "one-exercise-by-vote"),
        ("soma vezes", ["q1.py q2.py"] * 2, ["soma", "vezes"], "list-by-vote"),
        ("sub_task_1 sub_task_2", ["a.py"], [None], "one-exercise-by-vote"),
        ("1 2", ["ex1.py", "ex1.py"], [None], "one-exercise-by-vote"),
        ("1 2", ["ex1.py ex2.py"] * 2, ["1", "2"], "list-by-vote"),
    ],
)
def test_only_most_of_a_class_decides_and_that_is_said(folders, students, expected, said):
    assignment = discovered(in_folders(*folders.split()), *students)
    assert (names(assignment), inferred(assignment)) == (expected, [said])
    assert "exercise.toml" in str(assignment.inferences[0])


@pytest.mark.parametrize(
    ("folders", "text", "expected", "said"),
    [
        ("soma vezes", "strict = true", ["soma", "vezes"], ["list-by-vote"]),
        ("soma vezes", "strict = true\nlist = true", ["soma", "vezes"], []),
        ("A B", "list = false", [None], []),
    ],
)
def test_defaults_at_the_top_do_not_say_what_the_folders_are_but_list_does(
    folders, text, expected, said
):
    assignment = discovered(in_folders(*folders.split()) | {"t/exercise.toml": text}, "soma.py")
    assert (names(assignment), inferred(assignment)) == (expected, said)


def test_with_no_tests_a_name_that_few_use_adds_no_exercise():
    assignment = discovered({}, "terraformacao.py", "terraformacao.py", "tenta2.py", tests=None)
    assert names(assignment) == ["terraformacao"]
    assert inferred(assignment) == ["problem-by-vote", "problem-of-few"]


def test_a_vote_for_a_problem_needs_the_solver_to_agree_with_a_key():
    assert names(discovered(SUM, "loteria.py")) == [None]
    assignment = discovered(under("u", TWO_TESTS), "loteria.py", tests="u")
    assert (names(assignment), inferred(assignment)) == (["loteria"], ["problem-by-vote"])


def test_an_exercise_that_only_shares_a_built_in_name_is_the_teachers():
    tests = in_folders("figurinhas", "troco") | under("t/loteria", TWO_TESTS)
    assignment = discovered(tests, "main.py")
    found = {each.name: bool(each.problem) for each in assignment.exercises}
    assert found == {"loteria": True, "figurinhas": False, "troco": False}
    assert inferred(assignment) == ["own-exercise"]
    assert discovered(tests, "main.py", problem="figurinhas").exercises[0].problem


def test_tests_beside_the_exercises_of_a_list_are_left_out_and_listed():
    assignment = discovered(in_folders("ex1", "ex2") | {"t/9.in": "", "t/9.out": ""}, "ex1.py")
    assert (names(assignment), assignment.unpaired) == (["ex1", "ex2"], ["9.in"])


@pytest.mark.parametrize("path", ["lista/ex2", "lista/ex2/testes"])
def test_one_exercise_of_a_list_keeps_its_folders_name_to_match_by(path):
    (only,) = discovered(exercise("a", path), "ex1.py ex2.py", tests=path).exercises
    assert (only.name, only.names) == (None, ("ex2",))


def test_an_exercises_config_lies_over_the_lists():
    rules = {
        "t/exercise.toml": 'strict = true\naliases = ["lista"]',
        "t/ex2/exercise.toml": '\ufeffformat = 1\r\nstrict = false\r\naliases = ["primo"]',
    }
    exercises = discovered(in_folders("ex1", "ex2") | rules, "a.py").exercises
    assert [(each.config.strict, each.names) for each in exercises] == [
        (True, ("ex1",)),
        (False, ("ex2", "primo")),
    ]


@pytest.mark.parametrize(
    ("text", "said"),
    [
        ("strikt = true", "strikt is not a key; the closest is strict"),
        ('strict = "no"', "strict is 'no'"),
        ("format = 2", "format is 2"),
        ("strict =", "Invalid value"),
    ],
)
def test_a_fault_in_the_config_names_the_file(text, said):
    with pytest.raises(UsageError, match=f"t/exercise.toml: {said}"):
        discovered(SUM | {"t/exercise.toml": text}, "a.py")
