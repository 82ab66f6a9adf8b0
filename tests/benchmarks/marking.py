"""How soon the marking page answers, in a browser, on a made-up class of 150."""

import time
from statistics import median

from pipeline import grade
from tests.benchmarks.measuring import Figure
from tests.support.browser import Browser
from tests.support.command import write_tree
from tests.support.grading import c_program, exercise
from tests.support.review import Review

STUDENTS, EXERCISES, ROUNDS = 150, 3, 20
PROGRAM = 'int a, b;\nscanf("%d %d", &a, &b){end}\nprintf("%d\\n", a + b + {error}); /* {n} */'
# Each is timed from the action until the page has been painted again.
TIMED = """const done = arguments[0], began = performance.now();
const routed = () => new Promise((resolve) => addEventListener("routed", resolve, { once: true }));
(async () => { %s })().then(() => requestAnimationFrame(() => setTimeout(
  () => done(performance.now() - began))), (error) => done(`${error}`));"""
GO = "const next = routed(); %s; await next;"
SAVE = "shown.form.grade.value = '5'; shown.form.comment.value = 'made up'; shown.form.submit()"
LINE = """const form = document.querySelector("form[data-file]");
form.elements.line.value = 1; form.elements.text.value = "made up"; form.requestSubmit()"""
MEND = """const { mending } = shown.handedIn;
mending.editor.value = mending.original.replace("&b)", "&b);") + `// ${Math.random()}`;
mending.editor.oninput(); await mending.run();
if (!mending.outcome.textContent.startsWith("100 / 100")) throw mending.outcome.textContent;"""
ACTIONS = {
    "go to the next item": GO % "stepInQueue(1)",
    "comment on a line": GO % LINE,
    "save a mark and go on": GO % SAVE,
    "undo": GO % "undo(showAnew)",
    "open the class's list": GO % "location.hash = '#'",
    "open the queue": GO % "location.hash = '#queue='",
}


def _class():
    """A third does not compile on the first exercise. The rest are wrong, in groups of three."""
    files = {}
    for number in range(1, EXERCISES + 1):
        files |= exercise("a + b", f"t/ex{number}")
        for n in range(STUDENTS):
            is_broken = number == 1 and n % 3 == 0
            body = PROGRAM.format(
                end="" if is_broken else ";", error=0 if is_broken else n // 3, n=n
            )
            files[f"c/student {n}/ex{number}.c"] = c_program(body)
    return files


def marking(folder, programs):
    write_tree(folder, _class() | {"t/exercise.toml": "max_grade = 10"})
    grade(class_=folder / "c", tests=folder / "t", out=folder / "o")
    times = {name: [] for name in (*ACTIONS, "mend a C program and run it")}
    with Review(folder / "o", may_fork=False) as review, Browser() as browser:
        for name in review.names:  # most of the marking is behind it
            review.mark(name, "ex3", version="", grade="5", comment=f"made up for {name}")
        began = time.perf_counter()
        review.wait_for_reports()
        behind = time.perf_counter() - began
        browser.open(review)

        def timed(script):
            took = browser.execute_async_script(TIMED % script)
            assert not isinstance(took, str), took
            return took

        for _ in range(ROUNDS):  # the first item is the group of 50
            for name, script in ACTIONS.items():
                times[name].append(timed(script))
                if name == "go to the next item":
                    timed("await shown.handedIn.show()")
                    times["mend a C program and run it"].append(timed(MEND))
            timed("await undo(() => {}); location.hash = '#queue='; route()")
    for name, own in times.items():
        target = 200 if name in ACTIONS else 1000
        yield Figure(f"review: {name}, slowest ms", max(own), target, f"median {median(own):.0f}")
    yield Figure("review: seconds until the reports follow", behind, None)


ALL = [marking]
