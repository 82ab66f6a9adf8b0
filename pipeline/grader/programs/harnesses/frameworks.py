"""The libraries that unit tests are written with."""

from pipeline.grader.syntax.outline import Outline

FRAMEWORKS = (
    "pytest.",
    "unittest.",
    "junit.",
    "org.junit.",
    "org.hamcrest.",
    "org.assertj.",
    "org.mockito.",
)


def uses_a_runner(source: Outline) -> bool:
    """Return whether a source imports pytest, unittest, JUnit or a library of JUnit's."""
    return any(f"{each.module}.".startswith(FRAMEWORKS) for each in source.imports)
