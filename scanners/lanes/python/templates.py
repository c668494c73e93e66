"""Django and Jinja templates, lowered to the shared tree. The page, each block and each macro is a function."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from itertools import accumulate

from scanners.lanes.module import Module
from scanners.lanes.python.template_expressions import Expressions, Token
from scanners.lanes.template import BLOCK, EXTENDS, INCLUDE, PAGE, TAG
from scanners.lanes.tree import (
    Assign,
    Block,
    Call,
    Constant,
    Field,
    Function,
    If,
    Loop,
    Name,
    Node,
    Pair,
    Parameter,
    Pattern,
    Template,
)

SUFFIXES = (".html", ".htm", ".jinja", ".jinja2", ".j2", ".txt", ".xml")
# The lexer keeps a dot or a colon with what follows it, and gives operators letter by letter.
_PIECE = re.compile(r"""'(?:[^'\\]|\\.)*'|"(?:[^"\\]|\\.)*"|\w+|[=!<>]=|//|\S""")
_ENDS = {
    "for": ("empty", "else", "endfor"),
    "if": ("elif", "else", "endif"),
}


def lower(module: Module) -> None:
    lowering = _Lowering(module)
    lowering.function(PAGE, 0, [], "")
    module.statements = lowering.functions


def _tags(source: bytes) -> Iterator[list[Token]]:
    """The tokens of each tag outside comments, its opening one included."""
    from pygments.lexers.templates import DjangoLexer  # It loads a dozen other lexers, and few checks need it.
    from pygments.token import Comment, Other

    text = source.decode(errors="surrogateescape")
    sizes = (len(each.encode(errors="surrogateescape")) for each in text)
    offsets: Sequence[int] = range(len(text) + 1) if source.isascii() else [0, *accumulate(sizes)]
    opened = None
    for at, kind, value in DjangoLexer().get_tokens_unprocessed(text):
        if kind is Comment.Preproc and value[:2] in ("{{", "{%"):
            opened = at
        elif kind is Comment.Preproc and opened is not None:
            pieces = _PIECE.finditer(text, opened + 2 + (text[opened + 2] in "-+"), at - (text[at - 1] == "-"))
            head = Token(offsets[opened], offsets[at + len(value)], text[opened : opened + 2])
            yield [head, *(Token(offsets[each.start()], offsets[each.end()], each[0]) for each in pieces)]
            opened = None
        elif kind is Other:
            opened = None


class _Lowering:
    def __init__(self, module: Module) -> None:
        self.functions: list[Function] = []
        self._module = module
        self._tags = _tags(module.source)
        self._bound: dict[str, None] = {}
        self._macros: dict[str, tuple[str, str]] = {}
        self._end = 0
        self._closer, self._closing = "", Expressions([], (), {})
        self._is_child = False

    def function(self, name: str, start: int, parameters: list[Parameter], closer: str) -> None:
        outer, self._bound = self._bound, dict.fromkeys(each.name for each in parameters)
        is_child, self._is_child = self._is_child, False
        body = self._body(start, closer)
        self._bound, self._is_child = outer, is_child
        end = self._end if closer else len(self._module.source)
        self.functions.append(Function(start, end, name, self._module, lambda: (parameters, None, body)))

    def _body(self, start: int, *closers: str) -> Block:
        """Up to one of the tags that close it, which is left in `_closer`."""
        statements: list[Node] = []
        for tokens in self._tags:
            reader = Expressions(tokens, self._bound, self._macros)
            head = reader.take()
            self._end = head.end
            word = reader.take() if head.text == "{%" else None
            if word and word.text in closers and word.text:
                self._closer, self._closing = word.text, reader
                break
            if word is None:
                statements.append(Template(head.start, head.end, [reader.expression()]))
            else:
                statements += self._tag(word, head, reader)
        else:
            self._closer = ""
        return Block(start, self._end, statements)

    def _tag(self, word: Token, head: Token, reader: Expressions) -> list[Node]:
        start, end = head.start, head.end
        match word.text:
            case "for":
                return self._for(head, reader)
            case "if":
                return [self._if(start, reader)]
            case "with" | "set":
                return self._bindings(word.text, head, reader)
            case "include" | "extends":
                name = reader.expression()
                self._is_child |= word.text == "extends"
                named = [*self._locals(start), *(reader.arguments()[1] if reader.skip("with") else ())]
                return [
                    Call(start, end, Name(start, start, INCLUDE if word.text == "include" else EXTENDS), [name], named)
                ]
            case "block":
                block, named = Constant(*reader.take()), self._locals(start)
                self.function(f"{BLOCK}{block.value}", start, [], "endblock")
                return [] if self._is_child else [Call(start, end, Name(start, start, BLOCK), [block], named)]
            case "macro":
                self._macro(start, reader)
            case "import" | "from":
                self._import(reader)
            case other if not (other.startswith("end") or other in ("load", "comment", "raw")):
                args, named = reader.arguments()
                call = Call(start, end, Name(start, start, TAG), [Constant(*word), *args], named)
                return [Assign(start, end, self._binding(reader), call) if reader.skip("as") else call]
        return []

    def _binding(self, reader: Expressions) -> Name:
        name = reader.name()
        self._bound[name.id] = None
        return name

    def _locals(self, at: int) -> list[Pair]:
        """What an included template or a block sees beside the context."""
        return [Pair(at, at, Constant(at, at, name), Name(at, at, name)) for name in self._bound]

    def _for(self, head: Token, reader: Expressions) -> list[Node]:
        names, outer = [], dict(self._bound)
        while reader.peek() not in ("in", ""):
            names += [] if reader.skip(",", "(", ")") else [reader.name()]
        reader.skip("in")
        source = reader.operation()
        if isinstance(source, Field) and (source.name, len(names) > 1) in (("items", True), ("values", False)):
            source = Call(source.start, source.end, source, [])
        self._bound.update(dict.fromkeys(each.id for each in names))
        test = reader.operation() if reader.skip("if") else None
        body: Node = self._body(head.end, *_ENDS["for"])
        target = names[0] if len(names) == 1 else Pattern(head.start, source.start, list(enumerate(names)))
        loop = Loop(head.start, self._end, If(test.start, body.end, test, body) if test else body, source, target)
        self._restore(outer)
        return [loop, self._body(self._end, "endfor")] if self._closer in ("empty", "else") else [loop]

    def _restore(self, bound: dict[str, None]) -> None:
        self._bound.clear()
        self._bound.update(bound)

    def _if(self, start: int, reader: Expressions) -> If:
        test, then = reader.expression(), self._body(self._end, *_ENDS["if"])
        otherwise: Node | None = None
        if self._closer == "elif":
            otherwise = self._if(self._end, self._closing)
        elif self._closer == "else":
            otherwise = self._body(self._end, "endif")
        return If(start, self._end, test, then, otherwise)

    def _bindings(self, word: str, head: Token, reader: Expressions) -> list[Node]:
        outer = dict(self._bound)
        args, named = reader.arguments()
        pairs = [(Name(each.key.start, each.key.end, each.name or ""), each.value) for each in named]
        pairs += [(reader.name(), args[0])] if args and reader.skip("as") else []
        self._bound.update(dict.fromkeys(name.id for name, _ in pairs))
        made: list[Node] = [Assign(head.start, head.end, name, value) for name, value in pairs]
        if word == "with":
            made.append(self._body(head.end, "endwith"))
            self._restore(outer)
        return made

    def _macro(self, start: int, reader: Expressions) -> None:
        name = reader.take().text
        self._macros[name] = ("", name)
        args, named = reader.arguments(")") if reader.skip("(") else ([], [])
        given = [
            (each, getattr(each, "name", getattr(each, "id", "")), getattr(each, "value", None))
            for each in (*args, *named)
        ]
        parameters = [
            Parameter(at.start, at.end, Name(at.start, at.start, each or ""), default=default)
            for at, each, default in given
        ]
        self.function(name, start, parameters, "endmacro")

    def _import(self, reader: Expressions) -> None:
        file = reader.take().text[1:-1]
        if reader.skip("as"):
            self._macros[reader.take().text] = (file, "")
        elif reader.skip("import"):
            while reader.peek() not in ("", "with", "without"):
                name = reader.take().text
                self._macros[reader.take().text if reader.skip("as") else name] = (file, name)
                reader.skip(",")
