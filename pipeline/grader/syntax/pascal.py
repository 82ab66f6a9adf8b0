"""Reads Pascal, in which a name by itself may be a call, and case does not matter."""

from dataclasses import replace

import tree_sitter_pascal

from pipeline.grader.syntax.outline import ConstructKind, Dialect, Import, Kind
from pipeline.grader.syntax.reader import BaseReader, FieldNames
from pipeline.grader.syntax.trees import Node, SyntaxTree, parsed

_INCLUDES = ("{$i", "{$include")


class Reader(BaseReader):
    grammars = (tree_sitter_pascal.language(),)
    dialect = Dialect(
        ignores_case=True,
        priority_queues=frozenset({"tpriorityqueue"}),
        ordered_collections=frozenset({"tset", "tmap", "tavltree"}),
    )
    comments = ("comment", "pp")
    strings = ("literalString",)
    selves = ("self",)
    keywords: dict[str, ConstructKind] = {
        "kFor": "for",
        "kWhile": "while",
        "kRepeat": "while",
        "kGoto": "goto",
    }
    members = {"exprDot": FieldNames("lhs", "rhs")}
    calls = {"exprCall": FieldNames("entity", "args")}

    def parse(self) -> SyntaxTree | None:
        """Parse the source. Without a `program` line, the grammar does not take the last dot."""
        tree, text = super().parse(), self.outline.text
        if tree is None or tree.is_clean or tree.root.child("program", "unit"):
            return tree
        return parsed(text, self.grammars, " ".join(text.rsplit(".", 1)))

    def finish(self) -> None:
        top = (each for each in self.outline.definitions if each.node.type == "declVar")
        self.note_shared_variables({each.name for each in top if each.scope is None})
        for node in self.outline.comments:  # directives are among them
            directive, _, file = node.text.removesuffix("}").partition(" ")
            if directive.lower() in _INCLUDES:
                self.outline.imports.append(Import(file.strip(" '"), node, is_local=True))
        self.outline.can_start = not self.outline.package

    def visit(self, node: Node) -> None:
        match node.type:
            case "moduleName":
                unit = self.word(node)
                if node.parent.child("kUses"):
                    self.outline.imports.append(Import(unit, node, opens=tuple(unit.split("."))))
                elif node.parent.child("kUnit"):
                    self.outline.package = unit
                self.ignore(node)
            case "defProc":
                name = node["header"]["name"]
                kind = Kind.METHOD if name["rhs"] else Kind.FUNCTION
                self.define(name["rhs"] or name, kind, node)
            case "declProc":
                self.ignore(node["name"] if node.role == "header" else node)
            case "declType":
                self.define(node["name"], Kind.TYPE, node)
                if node["type"].child("kClass", "kObject"):
                    self.note("class", node)
            case "declVar" | "declArg" | "declConst" | "declField" | "declEnumValue":
                kind = Kind.FIELD if self.is_in_type else Kind.VARIABLE
                written = (each for each in node["type"].walk() if each.type == "identifier")
                type_name = next(map(self.word, written), "")
                for name in node.each("name"):
                    self.define(name, kind, node, type_name)

    def mention(self, name: Node) -> None:
        super().mention(name)
        mention = self.outline.mentions[-1]
        whole = name.parent if mention.qualifiers else name
        if not mention.call and whole.parent.type == "statement":
            self.outline.mentions[-1] = replace(mention, call=whole)
        elif not mention.call and self.scope and mention.path == (self.scope.name,):
            self.outline.mentions.pop()  # inside a function, its bare name is its result
