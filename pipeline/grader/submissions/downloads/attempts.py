"""Of a student's several attempts, the last counts."""

from collections.abc import Mapping

from pipeline.archives.tree import Node, Omitted, Tree


def last_of(attempts: Mapping[str, Tree]) -> Tree:
    """Return the last attempt's files, with those of the earlier ones marked as omitted.

    `attempts` are in their order, each by the name that the download gives it.
    """
    *earlier, last = attempts
    omitted: dict[str, Node] = {}
    for attempt in earlier:
        for name in attempts[attempt].files:
            if name in attempts[last].nodes:
                omitted[f"{attempt}/{name}"] = Omitted.REPLACED
            else:
                omitted[name] = Omitted.SUPERSEDED
    return Tree(omitted) | attempts[last]
