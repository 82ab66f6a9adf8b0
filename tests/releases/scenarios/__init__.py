"""Every scenario, by its name: each public function of the modules below is one."""

import inspect

from tests.releases.scenarios import (
    audits,
    classes,
    clusters,
    drops,
    exercises,
    labs,
    lists,
    packages,
    problems,
    usage,
)

SCENARIOS = {
    name: function
    for module in (
        clusters,
        labs,
        classes,
        lists,
        exercises,
        problems,
        packages,
        audits,
        drops,
        usage,
    )
    for name, function in vars(module).items()
    if inspect.isfunction(function) and function.__module__ == module.__name__ and name[0] != "_"
}
