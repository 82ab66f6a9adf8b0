from pipeline.kit.solving import solve
from pipeline.problems.catalog import Catalog
from pipeline.problems.registry import Registry
from pipeline.reading.diagnostics import Rejected
from pipeline.reading.source import BLOCK_SIZE, Source

CATALOG = Catalog(Registry())


def attempt(problem, data, block_size=BLOCK_SIZE):
    """The answer, or None; and the diagnostics."""
    problem = CATALOG.named(problem) if isinstance(problem, str) else problem
    data = data.encode() if isinstance(data, str) else data
    try:
        blocks, warnings = solve(problem, Source(data, block_size), 1 << 30)
        return b"".join(blocks).decode(), warnings
    except Rejected as rejected:
        return None, list(rejected.diagnostics)


def faults(problem, data):
    answer, found = attempt(problem, data)
    assert answer is None
    return [(each.code, each.line) for each in found]
