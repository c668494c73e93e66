"""The Rust lane."""

from scanners.lanes.framework import discover
from scanners.lanes.rust import imports, library, lowering
from scanners.lanes.rust.quirks import QUIRKS
from scanners.lanes.tables import Lane, Primitives, words

LANE = Lane(
    name="rust",
    lower=lowering.lower,
    locate=imports.locate,
    loop_words=r"\b(for|while|loop)\b|product|combinations|permutations|powerset",
    primitives=Primitives(
        set="a `HashSet`",
        map="a `HashMap`",
        queue="`VecDeque`",
        append="`push` or `extend`",
        text_builder="`push_str` or `write!`",
        memo="a `HashMap` of results",
        lazy="the iterator's `take`",
    ),
    overflow="aborts the process",
    overflow_is_fatal=True,
    parsers_cap_depth=True,
    local_imports=r"use ",
    local_functions=r"\n\s+fn (\w+)",
    far_parts=r"\bimpl\b[^{;\n]*\b",
    slices_copy=False,
    in_place=words("retain retain_mut drain"),
    kinds=library.KINDS,
    wrappers=library.WRAPPERS,
    methods=library.METHODS,
    functions=library.FUNCTIONS,
    quirks=QUIRKS,
    lends_variables=True,
    iterations=library.ITERATIONS,
    canonical=imports.canonical,
    manifest=r"Cargo\.toml",
    imported=(r"\nuse (\w+)",),
    catalog=discover(f"{__name__}.frameworks"),
    analyzers={"clippy": r"(?s)\A(?=.*\bclippy\b).*?\b(?:channel|rust-version) *= *\"([^\"]+)"},
)
