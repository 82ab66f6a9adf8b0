"""Follows the links of an archive that point within one owner's part of it."""

import posixpath

from pipeline.archives.members import past_limit
from pipeline.archives.tree import File, Link, Node, Tree, folders_above, relative_path
from pipeline.messages.text import Text

_MOST_HOPS = 8


def with_links_followed(tree: Tree, most_entries: int) -> Tree:
    """Return the tree with each link replaced by the file or folder that it points to.

    A link that leads outside, nowhere or round in a circle stays a link, and is not read.
    """
    nodes = dict(tree.nodes)
    for _ in range(_MOST_HOPS):
        links = {name: node for name, node in nodes.items() if isinstance(node, Link)}
        folders = {folder for name in nodes for folder in folders_above(name)} if links else set()
        has_changed = False
        for name, link in links.items():
            target = posixpath.normpath(posixpath.join(posixpath.dirname(name), link.target))
            if isinstance(file := nodes.get(target), File):
                nodes[name] = File(file.path)
            elif target in folders and not name.startswith(f"{target}/"):
                del nodes[name]
                nodes |= _copied(nodes, target, name)
            else:
                continue
            has_changed = True
            if len(nodes) > len(tree.nodes) + most_entries:
                rule = Text("its links lead to more than {most} entries", most=most_entries)
                raise past_limit(rule, "max_archive_entries")
        if not has_changed:
            break
    return Tree(nodes)


def _copied(nodes: dict[str, Node], folder: str, place: str) -> dict[str, Node]:
    """Return copies of the nodes within `folder`, moved to `place`."""
    copies: dict[str, Node] = {}
    for name, node in nodes.items():
        if name.startswith(f"{folder}/"):
            copy = place + name[len(folder) :]
            if isinstance(node, Link):  # point at the original link, which resolves from there
                node = Link(relative_path(name, copy))
            copies[copy] = node
    return copies
