"""The results of release 1.1 that were wrong, and have been corrected on purpose."""

import re
from typing import NamedTuple


class Intended(NamedTuple):
    """One corrected result. `path` is a printed path or its start, and `*` stands for any text."""

    scenario: str
    path: str
    reason: str

    def covers(self, difference):
        """Return whether the difference lies at this entry's path or below it."""
        pattern = ".*".join(map(re.escape, self.path.split("*")))
        return re.match(rf"{pattern}($|[.\[])", difference.path) is not None


_WITH_UNUSED_FILES = [
    "lab_with_a_deadline",
    "lab_with_odd_drops",
    "class_in_folders",
    "class_from_moodle",
    "class_from_other_systems",
    "class_of_answer_files",
    "class_with_no_tests",
    "list_matched_by_names",
    "list_of_nameless_programs",
    "list_with_known_problems",
    "list_with_defaults",
    "list_with_odd_tests",
    "exercise_with_drivers",
    "problems_with_one_exercise",
    "problems_with_a_list",
    "problems_with_a_broken_folder",
    "problems_with_a_python_file",
    "problems_with_a_problem_py",
    "drop_classes_in_odd_layouts",
    "drop_one_students_work",
]
_CORRECTED = {
    "The daemon and every command now know the members of a list.": [
        ("lab_with_a_deadline", "first.outbox[davi/ex1.json].is.diagnostics"),
        ("lab_with_a_deadline", "first.outbox[davi/ex1.json].is.problem"),
        ("problems_with_a_list", "listed.stdout"),
        ("problems_with_a_list", "a_member"),
        ("problems_with_a_list", "a_member_solved"),
        ("packages_in_a_list", "listed.stdout"),
    ],
    "A list was taken for one exercise with all of its members' tests.": [
        ("problems_with_a_list", "shown.stdout"),
        ("problems_with_a_list", "solved"),
        ("problems_with_a_list", "checked"),
        ("problems_with_a_list", "on_another_list.results"),
        ("packages_in_a_list", "verified"),
    ],
    "The daemon rejected right programs for a list of one, whose member lost its name.": [
        ("lab_with_odd_exercises", "dropped.*[ana/ex1*]"),
        ("lab_with_odd_exercises", "dropped.*[bia/lista1*]"),
        ("lab_with_odd_exercises", "a_list_of_one.results.problems[0].problem"),
        ("lab_with_odd_exercises", "a_list_of_one.results.submissions"),
    ],
    "A name that two lists share went to the last list.": [
        ("lab_with_two_lists", "dropped.*[bia/ex1*]"),
        ("lab_with_two_lists", "all.stderr"),
    ],
    "Live feedback left out a program's other loose files, which the gradebook used.": [
        ("lab_with_odd_drops", "second.status"),
        ("lab_with_odd_drops", "second.outbox[bia/ex1*]"),
        ("lab_with_odd_drops", "first.outbox[*].is.diagnostics[0].hint"),
    ],
    "Live feedback read the tests in ex1.zip as answers to other exercises.": [
        ("lab_with_odd_drops", "first.outbox[davi/ex1*]"),
    ],
    "A wrong exercise.toml is named, beside the input that it stopped.": [
        ("problems_with_a_broken_folder", "solved.stderr"),
        ("problems_with_a_broken_folder", "checked"),
    ],
    "The rejection of an archive says what it was read as.": [
        ("lab_with_odd_drops", "first.outbox[caio/tudo.json].is.diagnostics[0].message"),
        ("drop_archives_without_programs", "dropped.outbox[*keys.json].is.diagnostics[0].message"),
        ("drop_archives_with_programs", "dropped.outbox[*keys.json].is.diagnostics[0].message"),
        ("drop_classes_in_odd_layouts", "dropped.outbox[sem_nome.json].is.diagnostics[0].message"),
    ],
    "An archive of inputs was graded NO, and got no answers.": [
        ("drop_archives_without_programs", "dropped.*[loteria_inputs*]"),
        ("drop_archives_with_programs", "dropped.*[loteria_inputs*]"),
    ],
    "Files that gave no result were not listed.": [
        (scenario, "*.skipped") for scenario in _WITH_UNUSED_FILES
    ],
    "Copies of the tests were taken for work.": [
        ("lab_with_odd_drops", "all.results.submissions[davi,ex2]"),
        ("lab_with_odd_drops", "all.results.submissions[davi,ex3]"),
        ("lab_with_odd_drops", "on_other_tests.results.submissions[davi,ex2]"),
        ("drop_one_students_work", "dropped.outbox[eva*]"),
    ],
    "A class in a lone archive was taken for one student.": [("class_in_wrappers", "archive")],
    "A right ex1_final.py was not run, beside a wrong ex1.py.": [
        ("list_matched_by_names", "graded.results.submissions[Caio,ex1]"),
    ],
    "Canvas could not take the feedback back.": [
        ("class_from_other_systems", "canvas.results.submissions[*].upload_path"),
    ],
    "An exercise with no whole test stopped its list from being graded.": [
        ("usage_of_tests", "broken_member"),
    ],
    "The titles of a Spanish worksheet are named too.": [
        ("usage_of_grade", "not_a_worksheet.stderr"),
    ],
    "An unused import of a missing package sent a right program to review.": [
        ("class_in_folders", "*.results.students[Kauã]"),
        ("class_in_folders", "*.results.submissions[Kauã]"),
    ],
    "A right output was worth nothing if the exit status was not 0.": [
        ("class_with_every_verdict", "graded.results.*[exits]"),
    ],
    "With gcc 15, an unoptimised build had the assertions of its C++ library.": [
        ("class_in_other_languages", "graded.results.submissions[ana].build.command"),
    ],
    "A build by make did not name its command, nor the program that it made.": [
        ("exercise_with_rules_for_building", "makefile.results.submissions[*,make].build.command"),
        (
            "exercise_with_rules_for_building",
            "makefile.results.submissions[ana,make].build.by_hand",
        ),
    ],
    "An archive that is not solved as a batch says why.": [
        ("drop_classes_in_odd_layouts", "dropped.outbox[papel.json].is.message"),
    ],
    "A traceback showed the frames of the script that starts a driver.": [
        ("exercise_with_drivers", "graded.results.submissions[caio].tests[*].stderr"),
    ],
    "The layouts that an error suggests now include unit tests.": [
        ("drop_bad_archives", "dropped.outbox[loteria_papel.json].is.diagnostics[0].message"),
        ("usage_of_tests", "no_inputs.stderr[*Expected: pairs such as*]"),
        ("usage_of_tests", "no_keys.stderr[*Expected: pairs such as*]"),
    ],
    "The hint at an unknown name left out the teacher's folders of exercises.": [
        ("problems_with_a_broken_folder", "an_empty_one.stderr"),
        ("drop_inputs_and_answers", "first.outbox[enunciado.json].is.diagnostics[0].message"),
    ],
}
INTENDED = [
    Intended(scenario, path, reason)
    for reason, places in _CORRECTED.items()
    for scenario, path in places
]
