import os

import pytest
from hypothesis import HealthCheck, settings

from tests.support.command import compile_baselines
from tests.support.daemon import Site
from tests.support.needs import lacking
from tests.support.warming import warm_up

settings.register_profile(
    "seeded",
    derandomize=True,
    database=None,
    deadline=None,
    suppress_health_check=list(HealthCheck),
)
settings.load_profile("seeded")


def pytest_configure(config):
    config.addinivalue_line("markers", "needs(*things): programs, sandbox, namespaces or root")


def pytest_collection_finish():
    warm_up()


def pytest_runtest_setup(item):
    for mark in item.iter_markers("needs"):
        if reason := next(filter(None, map(lacking, mark.args)), None):
            (pytest.fail if os.environ.get("CI") else pytest.skip)(reason)


@pytest.fixture(autouse=True)
def in_an_empty_folder(tmp_path, monkeypatch):
    """So that no pipeline.toml, problems/ or variable of the developer's is seen."""
    monkeypatch.chdir(tmp_path)
    for name in [name for name in os.environ if name.startswith("PIPELINE_")]:
        monkeypatch.delenv(name)


@pytest.fixture
def no_counterexamples(monkeypatch, in_an_empty_folder):
    """Spare a grading in this process the search for small failing inputs."""
    monkeypatch.setenv("PIPELINE_SHRINK_TIME", "0")


@pytest.fixture
def site(tmp_path):
    with Site(tmp_path, may_fork=True) as made:
        yield made


@pytest.fixture(scope="session")
def baselines(tmp_path_factory):
    return compile_baselines(tmp_path_factory.mktemp("baselines"))


@pytest.fixture(scope="module")
def browser():
    from tests.support.browser import Browser  # selenium is slow to import

    with Browser() as driver:
        yield driver
