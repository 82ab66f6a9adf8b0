"""Two made-up exercises in the problems folder, and programs for them."""

import json

from tests.support.command import wait_for, write_tree

SECRET = "987654"  # in a hidden test's input
PROBLEMS = {
    "ex1/1.in": "2 3\n",
    "ex1/1.out": "5\n",
    "ex1/hidden/1.in": f"{SECRET} 0\n",
    "ex1/hidden/1.out": f"{SECRET}\n",
    "ex2/1.in": "2 3\n",
    "ex2/1.out": "6\n",
}
_C = '#include <stdio.h>\nint main() { int a, b; scanf("%%d %%d", &a, &b); %s }\n'
SUM, PRODUCT, WRONG = (_C % f'printf("%d\\n", {each});' for each in ("a + b", "a * b", "-a"))
ENDLESS = _C % "for (;;);"


def write_problems(site, files=PROBLEMS):
    write_tree(site.root / "problems", files)


def verdict_on(site, name, content):
    """Drops it, and waits for that drop's own record."""
    earlier = len(site.events("job"))
    site.drop(name, content)
    wait_for(lambda: any(each["input"] == name for each in site.events("job")[earlier:]))
    record = json.loads((site.outbox / f"{name.rpartition('.')[0]}.json").read_text())
    return record.get("verdict") or record["diagnostics"][0]["code"]
