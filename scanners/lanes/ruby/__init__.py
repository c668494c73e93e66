"""The Ruby lane."""

from scanners.lanes.framework import discover
from scanners.lanes.ruby import library, lowering
from scanners.lanes.ruby.quirks import QUIRKS
from scanners.lanes.tables import Kind, Lane, Primitives, words

LANE = Lane(
    name="ruby",
    lower=lowering.lower,
    locate=lambda layout, importer, source: (),  # `require` binds no names: constants are seen project-wide.
    loop_words=r"\bdo\b|\{ *\||\b(while|until|for)\b|&:|\(:\+\)|&method|\b(_1|it)\b|product|combination|permut",
    primitives=Primitives(
        set="a `Set`",
        map="a `Hash` (`index_by`, `group_by`)",
        queue="`push` and `shift`",
        append="`<<`, `concat` or `merge!`",
        text_builder="`<<`",
        memo="a `Hash` of results",
        lazy="`Enumerator::Lazy`",
    ),
    overflow="raises SystemStackError, which a plain `rescue` does not catch",
    local_functions=r"(\w+) *= *(?:->|lambda\b|proc\b)",
    scoping="closure",
    sharing="project",
    callables=r"(?:class|module|\ndef) +(?:\w*::)*(\w+)",
    implicit_this=True,
    yields_to_blocks=True,
    slices_copy=False,
    copied_by_append=(Kind.LIST, Kind.STRING, Kind.SET),
    in_place=words("select! filter! reject! delete_if keep_if"),
    value_tests=dict.fromkeys(("value?", "has_value?"), ("values", "include?")),
    kinds=library.KINDS,
    methods=library.METHODS,
    functions=library.FUNCTIONS,
    quirks=QUIRKS,
    iterations=library.ITERATIONS,
    manifest=r"Gemfile(\.lock)?|[^/]*\.gemspec",
    imported=(r"""require ['"]([^'"\n]*)""",),
    catalog=discover(f"{__name__}.frameworks"),
    analyzers={"rubocop-performance": r"rubocop-performance\b[^\n\d]{0,12}(\d[\w.]*)"},
    writes_past_end=True,
)
