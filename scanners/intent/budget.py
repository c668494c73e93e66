"""The complexity budget and the verdict, both counted from the classification."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Sequence

from scanners.intent.model import Budget, Measures, Smell, Tag, Verdict
from scanners.intent.study import Part, Study, has_result
from scanners.lanes.tree import Binary, Block, Constant, Function, If, Loop, Node, Switch, Try
from scanners.report.wording import count
from scanners.resolve.flow import loops_around, within

_COMMENT_STARTS = (b"#", b"//", b"/*", b"* ", b"*/")
_MOSTLY_ESSENTIAL_CUTS = 0.15  # The largest share of constructs or lines that such a target can lose.


def budget(study: Study, parts: Sequence[Part]) -> Budget:
    kept = [each for each in parts if each.judgement.tag != "ACCIDENTAL"]
    is_one_function = isinstance(study.target.definition, Function)
    boundary = [each for each in study.roots if is_one_function or study.outside(each) or each.is_public]
    crossings = 0
    for function in boundary:
        own = Counter(each.kind for each in kept if function.holds(each.node) and each.node is not function)
        crossings += own["parameter"] + (own["field"] or has_result(function))
    loops = [each for each in kept if each.kind == "loop" and each.judgement.smell is None]
    measures = [measure(each) for each in study.functions] or [Measures(0, 0, 0, 0)]
    return Budget(
        decisions=sum(_decisions(each.node) or 1 for each in kept if each.kind == "branch"),
        boundary_crossings=crossings,
        passes=sum(not any(loops_around(each.node)) for each in loops),
        measured=Measures(*(max(values) for values in zip(*(vars(each).values() for each in measures), strict=True))),
        functions=len(study.functions),
    )


def measure(function: Function) -> Measures:
    nodes = list(function.body.walk())
    shortcuts = sum(isinstance(each, Binary) and each.op in ("and", "or", "??") for each in nodes)
    blocks = [each for each in nodes if _nests(each)]
    return Measures(
        lines=len(code_lines([function])),
        complexity=1 + sum(map(_decisions, nodes)) + shortcuts,
        parameters=len(function.parameters),
        nesting=max((1 + sum(map(_nests, within(each, function))) for each in blocks), default=0),
    )


def _decisions(node: Node) -> int:
    if isinstance(node, Switch):
        return len(node.arms) - node.exhaustive
    return len(node.handlers) if isinstance(node, Try) else isinstance(node, If | Loop)


def _nests(node: Node) -> bool:
    is_else_if = isinstance(node, If) and isinstance(node.parent, If) and node.parent.otherwise is node
    return isinstance(node, If | Loop | Switch | Try) and not is_else_if


def code_lines(nodes: Iterable[Node]) -> set[int]:
    """Their lines, without blank ones, comments and docstrings."""
    found: set[int] = set()
    for node in nodes:
        module = node.module
        text = module.source[module.offset_of(node.line) : node.end].split(b"\n")
        stripped = enumerate((line.strip() for line in text), node.line)
        lines = {
            number for number, line in stripped if line not in (b"", b"*") and not line.startswith(_COMMENT_STARTS)
        }
        for each in node.find(Constant):
            if isinstance(each.parent, Block) and isinstance(each.value, str) and each.line > each.scope.line:
                lines -= set(range(each.line, each.end_line + 1))
        found |= lines
    return found


def verdict(study: Study, parts: Sequence[Part]) -> tuple[Verdict, str]:
    tags = Counter(each.judgement.tag for each in parts)
    definition = study.target.definition
    whole = len(code_lines([definition or study.target.module.main.body, *study.helpers]))
    removed = (node for each in parts if each.judgement.tag == "ACCIDENTAL" for node in each.removes)
    cut = min(whole, len(code_lines(each for each in removed if _fills_its_lines(each))))
    share = max(tags["ACCIDENTAL"] / max(1, len(parts)), cut / max(1, whole))
    result: Verdict = "mostly-accidental" if share > 0.5 else "mixed"
    doubted = sum(each.judgement.smell is not None for each in parts) / max(1, len(parts))
    witnessed = sum(each.judgement.tag == "ESSENTIAL" and not each.judgement.by_flow for each in parts)
    if max(share, doubted) <= _MOSTLY_ESSENTIAL_CUTS and witnessed >= tags["UNKNOWN"]:
        result = "mostly-essential"
    return result, f"{_shrinkage(cut, whole, tags['ACCIDENTAL'])} {_basis(parts, tags)}"


def _fills_its_lines(node: Node) -> bool:
    """Whether removing it saves a line: it is no part of a longer one."""
    if isinstance(node.parent, If):
        return isinstance(node.parent.parent, Block | If) and node.parent.then.line > node.parent.line
    before = node.module.source[node.module.offset_of(node.line) : node.start]
    return isinstance(node, Function) or not before.strip()


def _shrinkage(cut: int, whole: int, accidents: int) -> str:
    if cut:
        return f"Expect about {cut / whole:.0%} less: accidental constructs take {cut} of its {count(whole, 'line')}."
    simpler = ", only simpler" if accidents else ""
    return f"Expect about the same {count(whole, 'line')}{simpler}: no whole line is shown to be accidental."


def _basis(parts: Sequence[Part], tags: Counter[Tag]) -> str:
    if not parts:
        return "It has no construct to tag."
    by_flow = sum(each.judgement.by_flow for each in parts)
    suspects = sum(each.judgement.tag == "UNKNOWN" and isinstance(each.judgement.smell, Smell) for each in parts)
    return (
        f"Of {count(len(parts), 'construct')}, {tags['ACCIDENTAL']} accidental, {tags['ESSENTIAL']} essential"
        + f" ({by_flow} by data flow alone)" * bool(by_flow)
        + f" and {tags['UNKNOWN']} unknown"
        + f" ({suspects} suspected)" * bool(suspects)
        + "."
    )
