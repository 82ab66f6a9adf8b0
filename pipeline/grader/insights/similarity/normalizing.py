"""Turns a syntax tree into tokens that stay the same under the usual disguises.

Every loop becomes a `while`, a function's body stands where it is first called, and a declaration
is an assignment or nothing. The tables hold the types of node of all the grammars together.
"""

from collections.abc import Iterator, Sequence

from pipeline.grader.insights.similarity.tokens import Token, TokenKind
from pipeline.grader.syntax.outline import Definition, Kind, Outline
from pipeline.grader.syntax.trees import Node

_Parts = Sequence[Node | Token]

_IGNORED = {
    *("preproc_include", "using_declaration", "import_declaration", "package_declaration"),
    *("import_statement", "import_from_statement", "declUses", "moduleName"),
    *("modifiers", "type_qualifier", "storage_class_specifier", "throws", "declVars"),
    *("var", "let", "const", "class", "return", "kBegin", "kEnd", "kThen", ".", ":"),
}
_DECLARATIONS = {
    *("declaration", "local_variable_declaration", "field_declaration"),
    *("lexical_declaration", "variable_declaration"),
}
_LOOPS = {"for_statement", "while_statement", "do_statement", "while"}
_ASSIGNMENTS = {
    *("assignment_expression", "augmented_assignment_expression"),
    *("assignment", "augmented_assignment"),
}
_OPERATIONS = {"binary_expression", "binary_operator", "comparison_operator", "exprBinary"}
_MIRRORED = {">": "<", ">=": "<="}
_STEPS = {"++": "+", "--": "-", "to": "+", "downto": "-"}


def normalized(outline: Outline, program: Sequence[Outline]) -> Iterator[Token]:
    """Yield the tokens of one source. `program` is all the sources whose names it may use."""
    return _Normalizer(outline, program).tokens()


class _Normalizer:
    def __init__(self, outline: Outline, program: Sequence[Outline]) -> None:
        self._outline = outline
        definitions = [each for source in program for each in source.definitions]
        self._names = {each.name for each in definitions}
        self._members = {e.name for e in definitions if e.kind is not Kind.VARIABLE}
        self._mentions = {each.node: each for each in outline.mentions}
        self._strings, self._comments = set(outline.strings), set(outline.comments)
        self._functions = {
            e.node: e for e in outline.definitions if e.is_callable and e.node["body"]
        }
        self._callees = {
            each.call: callee
            for each in outline.mentions
            if each.call and (callee := self._function_named(each.name))
        }
        self._called = set(self._callees.values())
        self._unread = dict.fromkeys(self._functions.values())

    def tokens(self) -> Iterator[Token]:
        yield from (Token(TokenKind.COMMENT, e.text, e.line) for e in self._outline.comments)
        yield from self._tokens_of([self._outline.root])
        while self._unread:  # those that only call each other
            yield from self._tokens_of(self._body_of(next(iter(self._unread))))

    def _function_named(self, name: str) -> Definition | None:
        return next((e for e in self._outline.functions_named(name) if e.node["body"]), None)

    def _tokens_of(self, parts: _Parts) -> Iterator[Token]:
        waiting = list(reversed(parts))  # a tree may be too deep for recursion
        while waiting:
            part = waiting.pop()
            if isinstance(part, Token):
                yield part
            elif part and not self._is_ignored(part):
                waiting += reversed(self._parts_of(part))

    def _is_ignored(self, node: Node) -> bool:
        is_type = node.role == "type" and not node.parent["arguments"] and not node["body"]
        return is_type or node.type in _IGNORED or node in self._comments

    def _parts_of(self, node: Node) -> _Parts:
        """Return what stands for a node: tokens, and nodes that are still to be read."""
        if node in self._strings:
            is_comment = node.parent.type == "expression_statement"  # a docstring
            return [
                Token(TokenKind.COMMENT if is_comment else TokenKind.STRING, node.text, node.line)
            ]
        if function := self._functions.get(node):
            return [] if function in self._called else self._body_of(function)
        if callee := self._callees.get(node):
            return self._body_of(callee) or node.children
        if not node.children:
            return self._leaf(node)
        if node.type in _DECLARATIONS:
            return [part for each in node.parts for part in _initialization(each)]
        if node.type in _LOOPS or node.type == "for":
            return _loop(node)
        if node.type in _ASSIGNMENTS:
            return _assignment(node)
        if node.type == "update_expression":
            sign = node.child(*_STEPS)
            return _step(node.first, sign.type) if sign else node.children
        if node.type in _OPERATIONS and len(node.children) == 3:
            left, sign, right = node.children
            if sign.text in _MIRRORED:
                return [right, _fixed(_MIRRORED[sign.text], sign), left]
        return node.children

    def _leaf(self, node: Node) -> _Parts:
        word = node.text.lower() if self._outline.dialect.ignores_case else node.text
        mention = self._mentions.get(node)
        # A variable named `max` or `in` does not make `max(…)` or `System.in` the program's own.
        is_member = mention and (mention.qualifiers or mention.call)
        if word in (self._members if is_member else self._names):
            return [Token(TokenKind.OWN_NAME, word, node.line)]
        is_empty = not word.strip("(){}[]; \t\r\n")
        return [] if is_empty else [_fixed(word.strip(), node)]

    def _body_of(self, function: Definition) -> _Parts:
        """Return a function's body, the first time that it is asked for."""
        if function not in self._unread:
            return []
        del self._unread[function]
        return [function.node["body"]]


def _fixed(text: str, at: Node) -> Token:
    return Token(TokenKind.FIXED, text, at.line)


def _initialization(declarator: Node) -> _Parts:
    """Return a declarator as the assignment of its first value. Without one it is nothing."""
    if declarator["body"]:  # a type that is defined in passing
        return [declarator]
    return declarator.children if declarator["value"] else []


def _step(variable: Node, direction: str) -> _Parts:
    return [variable, _fixed(f"{_STEPS[direction]}=", variable), _fixed("1", variable)]


def _assignment(node: Node) -> _Parts:
    """Return an assignment, with `a = a + b` as `a += b`."""
    target, value = node.children[0], node.children[-1]
    if value.type in _OPERATIONS and len(value.children) == 3:
        left, sign, right = value.children
        if left.text == target.text:
            return [target, _fixed(f"{sign.text}=", sign), right]
    return node.children


def _loop(node: Node) -> _Parts:
    """Return a loop as the `while` that does the same."""
    keyword, body, counted = _fixed("while", node), node["body"], node["right"]
    if counted["function"].text == "range" and (limits := counted["arguments"].parts):
        variable = node["left"]
        first = limits.pop(0) if len(limits) > 1 else _fixed("0", node)
        last, *stride = limits
        step: _Parts = [variable, _fixed("+=", node), *stride] if stride else _step(variable, "++")
        condition: _Parts = [variable, _fixed("<", node), last]
        return [variable, _fixed("=", node), first, keyword, *condition, body, *step]
    if direction := node.child("kTo", "kDownto"):
        variable, last = node["start"].first, node["end"]
        low, high = (variable, last) if direction.type == "kTo" else (last, variable)
        step = _step(variable, direction.text.lower())
        return [node["start"], keyword, low, _fixed("<=", node), high, body, *step]
    if counted or not body:
        return node.children
    start = [*node.each("initializer"), *node.each("init")]
    step = [*node.each("update"), *node.each("increment")]
    return [*start, keyword, node["condition"], body, *step, node["alternative"]]
