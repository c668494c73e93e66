"""The least that any scanner must do: parses the files that a list names, and keeps nothing."""

import sys
from functools import cache
from importlib import import_module

from tree_sitter import Language, Parser

# The endings, the grammar's package and its function.
GRAMMARS = (
    ("py", "python", "language"),
    ("js jsx mjs cjs", "javascript", "language"),
    ("ts mts cts", "typescript", "language_typescript"),
    ("tsx", "typescript", "language_tsx"),
    ("go", "go", "language"),
    ("java", "java", "language"),
    ("kt", "kotlin", "language"),
    ("cs", "c_sharp", "language"),
    ("rb", "ruby", "language"),
    ("php", "php", "language_php"),
    ("rs", "rust", "language"),
)


@cache
def parser_for(ending):
    for endings, package, function in GRAMMARS:
        if ending in endings.split():
            return Parser(Language(getattr(import_module(f"tree_sitter_{package}"), function)()))
    return None


def main(listing):
    with open(listing, encoding="utf-8") as paths:
        for path in paths.read().splitlines():
            if parser := parser_for(path.rpartition(".")[2]):
                with open(path, "rb") as file:
                    parser.parse(file.read())


if __name__ == "__main__":
    main(sys.argv[1])
