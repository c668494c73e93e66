"""Random typed programs, put together from a defect and from parts that may or may not make its usual fix wrong."""

import textwrap
from dataclasses import dataclass

from tests.scanners.proof.harness import Case


@dataclass
class Language:
    suffix: str
    model: str  # A file of its own, so that a trial has only stubs for its methods.
    frame: str
    indent: int
    forms: list[tuple[str, str, str, str, str]]  # The class and shape, the flagged text and subject, the loop's body.
    extras: list[str]
    keys: list[str]  # What stands for KEY in a form.
    declarations: list[str]

    def program(self, dice):
        key = dice.choice(self.keys)
        defect, shape, operation, subject, core = (each.replace("KEY", key) for each in dice.choice(self.forms))
        parts = [core, *dice.sample(self.extras, dice.choice([0, 1, 1, 2]))]
        dice.shuffle(parts)
        source = self.frame.format(
            held=dice.choice(self.declarations),
            start=dice.choice(["[]", "[]", "[]", "[1, 2]", "ids"]),
            alias=dice.choice(["[]", "[]", "[]", "ids", "held"]),
            grown=dice.choice(["out", "out", "out", "ids", "held"]),
            body=textwrap.indent("\n".join(parts), " " * self.indent),
        )
        others = {f"model{self.suffix}": self.model}
        return Case(f"app{self.suffix}", source, defect, shape, operation, subject, others=others)


PYTHON = Language(".py", '''
from dataclasses import dataclass


@dataclass
class Owner:
    id: int


@dataclass
class Row:
    id: int
    size: int
    tag: int | None
    owner: Owner | None
    boss: Owner

    def bump(self) -> None:
        self.id = (self.id + 1) % 5

    def move(self) -> None:
        self.boss = Owner(self.size)

    def weight(self) -> int:
        return 2 * self.size

    @property
    def rank(self) -> int:
        return self.size % 3


KNOWN: list[int] = []


def remember(value: int) -> None:
    KNOWN.append(value)


def shrink(rows: list[Row], depth: int = 2) -> None:
    if depth:
        shrink(rows, depth - 1)
    elif rows:
        rows[-1].size = 0


def retag(row: Row, other: Row) -> None:
    other.tag = row.size


def largest(rows: list[Row]) -> list[Row]:
    return [row for row in rows if row.size > 2]
''', '''
from model import KNOWN, Row, largest, remember, retag, shrink


def find(rows: list[Row], wanted: int | None) -> Row | None:
    for each in rows:
        if each.id == wanted:
            return each
    return None


def work(rows: list[Row], ids: list[int], others: list[Row]) -> object:
    out: list[object] = []
    groups: dict[int, list[int]] = {{}}
    held: {held} = {start}
    alias: list[int] = {alias}

    def grow(value: int) -> None:
        {grown}.append(value)

    for row in rows:
{body}
    return out, held, ids, groups, KNOWN
''', 8, [
    ("CX-1", "membership", "row.KEY in ids", "ids", "if row.KEY in ids:\n    out.append(row)"),
    ("CX-1", "membership", "row.id in KNOWN", "KNOWN", "out.append(row.id in KNOWN)"),
    ("CX-1", "membership", "row.id not in held", "held", "if row.id not in held:\n    held.append(row.id)"),
    ("CX-1", "position", "ids.count(row.id)", "ids", "out.append(ids.count(row.id))"),
    ("CX-1", "position", "ids.index(row.id)", "ids", "out.append(ids.index(row.id))"),
    ("CX-1", "search", "next((o for o in others if o.KEY == row.id), None)", "others",
     "out.append(next((o for o in others if o.KEY == row.id), None))"),
    ("CX-1", "search", "next((o for o in others if o.id == row.KEY), None)", "others",
     "out.append(next((o for o in others if o.id == row.KEY), None))"),
    ("CX-1", "search", "(o.KEY != row.id for o in others)", "others",
     "out.append(all(o.KEY != row.id for o in others))"),
    ("CX-5", "nested-loop", "for o in others", "others",
     "for o in others:\n    if o.KEY == row.id and o.size > 1:\n        out.append(o.size)\n        break"),
    ("CX-5", "nested-loop", "for o in others", "others",
     "for o in others:\n    if o.KEY == row.id:\n        out.append(o.KEY + 1)"),
    ("CX-5", "nested-loop", "for o in others", "others",
     "for o in others:\n    if o.id == row.KEY:\n        o.bump()\n        out.append(o.size)"),
    ("CX-5", "nested-loop", "for o in others", "others",
     "for o in others:\n    if o.id != row.KEY:\n        continue\n    out.append(o.size)"),
    ("CX-5", "filter", "[o for o in others if o.KEY == row.KEY]", "others",
     "out.append([o for o in others if o.KEY == row.KEY])"),
    ("CX-5", "filter", "filter(lambda o: o.KEY == row.id, others)", "others",
     "own = filter(lambda o: o.KEY == row.id, others)\nout.append([o.size for o in own])"),
    ("CX-2", "reassign", "held + [row.size]", "held", "held = held + [row.size]"),
    ("CX-2", "reassign", "[*held, row.size]", "held", "held = [*held, row.size]"),
    ("CX-2", "bucket", "groups[row.id] = [*groups[row.id], row.size]", "groups",
     "groups.setdefault(row.id, [])\ngroups[row.id] = [*groups[row.id], row.size]"),
    ("CX-3", "add-front", "held.insert(0, row.id)", "held", "held.insert(0, row.id)"),
    ("CX-4", "rebuild", "sorted(ids)", "ids", "ladder = sorted(ids)\nout.append(ladder[:2])"),
    ("CX-4", "rebuild", "max(ids)", "ids", "out.append(max(ids))"),
    ("CX-4", "rebuild", "sum(o.KEY for o in others)", "others", "out.append(sum(o.KEY for o in others))"),
    ("CX-4", "rebuild", "sum(o.size for o in others)", "others", "out.append(sum(o.size for o in others))"),
], [
    "ids.append(row.size)",
    "alias.append(row.size)",
    "if row.size == 3:\n    ids = [row.id]",
    "if row.size == 2:\n    continue",
    "if row.size == 4:\n    break",
    "if row.size == 4:\n    return held",
    "out.append(held)",
    "out.append(len(held))",
    "out.append(row.weight())",
    "others.append(row)",
    "if others and row.size == 1:\n    others[0].id = row.id",
    "if others:\n    others[0].bump()",
    "for one in largest(others):\n    one.move()",
    "for _, two in enumerate(others):\n    two.boss.id = row.size",
    "if others:\n    retag(row, others[-1])",
    "if others:\n    setattr(others[0], 'id', row.size)",
    "if found := find(others, row.size):\n    found.bump()",
    "row.bump()",
    "shrink(others)",
    "remember(row.size)",
    "others.reverse()",
    "ids += [row.size]",
    "grow(row.size)",
    "out.append(groups.get(row.id))",
], ["id", "id", "tag", "rank", "boss.id", "owner.id"], ["list[int]"])  # fmt: skip

TYPESCRIPT = Language(".ts", """
export interface Owner { id: number }

export class Row {
  id = 0;
  size = 0;
  tag: number | null = null;
  owner: Owner | null = null;
  boss: Owner = { id: 0 };

  bump(): void {
    this.id = (this.id + 1) % 5;
  }
  move(): void {
    this.boss = { id: this.size };
  }
  weight(): number {
    return 2 * this.size;
  }
  get rank(): number {
    return this.size % 3;
  }
}

export const KNOWN: number[] = [];

export function remember(value: number): void {
  KNOWN.push(value);
}

export function shrink(rows: Row[], depth = 2): void {
  if (depth) shrink(rows, depth - 1);
  else if (rows.length) rows[rows.length - 1].size = 0;
}

export const retag = ({ row, other }: { row: Row; other: Row }) => {
  other.tag = row.size;
};

export const largest = (rows: Row[]) => rows.filter((row) => row.size > 2);
""", """
import {{ KNOWN, Row, largest, remember, retag, shrink }} from './model';

export function work(rows: Row[], ids: number[], others: Row[]): unknown {{
  const out: unknown[] = [];
  let held: {held} = {start};
  let sizes = new Map<number, number>();
  let byId = {{}};
  const alias = {alias} as number[];
  const maybe = ids.length % 2 ? ids : undefined;
  const grow = (value: number) => ({grown} as unknown[]).push(value);
  for (const row of rows) {{
{body}
  }}
  return [out, held, ids, [...sizes], byId, KNOWN];
}}
""", 4, [
    ("CX-1", "membership", "ids.includes(row.id)", "ids", "if (ids.includes(row.id)) out.push(row);"),
    ("CX-1", "membership", "maybe?.includes(row.id)", "maybe", "out.push(!maybe?.includes(row.id));"),
    ("CX-1", "position", "ids.indexOf(id)", "ids", "out.push(ids.filter((id, at) => ids.indexOf(id) !== at));"),
    ("CX-1", "search", "others.findIndex((o) => o.KEY === one.KEY)", "others",
     "const own = others.filter((one, at) => others.findIndex((o) => o.KEY === one.KEY) === at);\nout.push(own);"),
    ("CX-2", "fold", "[...all, ...largest([o])]", "all",
     "const big = others.reduce((all: Row[], o) => [...all, ...largest([o])], []);\nout.push(big);"),
    ("CX-2", "fold", "[...all, o.KEY]", "all", "out.push(others.reduce<unknown[]>((all, o) => [...all, o.KEY], []));"),
    ("CX-1", "membership", "KNOWN.includes(row.id)", "KNOWN", "out.push(KNOWN.includes(row.id));"),
    ("CX-1", "membership", "held.includes(row.id)", "held", "if (!held.includes(row.id)) {\n  held.push(row.id);\n}"),
    ("CX-1", "membership", "held.indexOf(row.id)", "held", "if (held.indexOf(row.id) < 0) held.push(row.id);"),
    ("CX-1", "position", "ids.indexOf(row.id)", "ids", "out.push(ids.indexOf(row.id));"),
    ("CX-1", "search", "others.find((o) => o.KEY === row.id)", "others",
     "out.push(others.find((o) => o.KEY === row.id));"),
    ("CX-1", "search", "others.some((o) => o.id === row.KEY)", "others",
     "out.push(others.some((o) => o.id === row.KEY));"),
    ("CX-1", "search", "others.findIndex((o) => o.KEY === row.id)", "others",
     "out.push(others.findIndex((o) => o.KEY === row.id));"),
    ("CX-1", "search", "others.findIndex((o) => o.id === row.id)", "others",
     "if (others.findIndex((o) => o.id === row.id) === -1) others.push(row);"),
    ("CX-5", "filter", "others.filter((o) => o.KEY === row.KEY)", "others",
     "out.push(others.filter((o) => o.KEY === row.KEY).reverse());"),
    ("CX-5", "filter", "others.filter((o): o is Row & { tag: number } => o.tag === row.id)", "others",
     "const own = others.filter((o): o is Row & { tag: number } => o.tag === row.id);"
     "\nout.push(own.map((o) => o.tag + 1));"),
    ("CX-5", "filter", "others.forEach((o) =>", "others",
     "others.forEach((o) => {\n  if (o.KEY === row.id) out.push(o.size);\n});"),
    ("CX-5", "nested-loop", "for (const o of others", "others",
     "for (const o of others) {\n  if (o.KEY === row.id) {\n    out.push(o.KEY + 1);\n  }\n}"),
    ("CX-5", "nested-loop", "for (const o of others", "others",
     "for (const o of others) {\n  if (o.id === row.KEY) {\n    o.bump();\n  }\n}"),
    ("CX-2", "reassign", "held.concat([row.size])", "held", "held = held.concat([row.size]);"),
    ("CX-2", "reassign", "[...held, row.size]", "held", "held = [...held, row.size];"),
    ("CX-2", "reassign", "{ ...byId, [row.id]: row.size }", "byId", "byId = { ...byId, [row.id]: row.size };"),
    ("CX-2", "reassign", "new Map([...sizes, [row.id, row.size]])", "sizes",
     "sizes = new Map([...sizes, [row.id, row.size]]);"),
    ("CX-3", "add-front", "held.unshift(row.id)", "held", "held.unshift(row.id);"),
    ("CX-4", "rebuild", "new Set(ids)", "ids", "const known = new Set(ids);\nout.push(known.has(row.id));"),
    ("CX-4", "rebuild", "Math.max(...others.map((o) => o.size))", "others",
     "out.push(Math.max(...others.map((o) => o.size)));"),
    ("CX-4", "rebuild", "others.reduce((sum, o) => sum + Number(o.KEY), 0)", "others",
     "out.push(1 + others.reduce((sum, o) => sum + Number(o.KEY), 0));"),
    ("CX-4", "rebuild", "[...ids].sort((a, b) => a - b)", "ids",
     "if (row.size) {\n  const [low] = [...ids].sort((a, b) => a - b);\n  out.push(low);\n}"),
], [
    "ids.push(row.size);",
    "alias.push(row.size);",
    "if (row.size === 3) ids = [row.id];",
    "if (row.size === 2) continue;",
    "if (row.size === 4) break;",
    "if (row.size === 4) return held;",
    "out.push(held);",
    "out.push([...held]);",
    "out.push(row.weight());",
    "others.push(row);",
    "if (others.length && row.size === 1) others[0].id = row.id;",
    "others.forEach((each) => Object.assign(each, { id: row.size === 3 ? 0 : each.id }));",
    "others.at(0)?.bump();",
    "for (const one of largest(others)) one.move();",
    "for (const [, { boss }] of others.entries()) boss.id = row.size;",
    "if (others.length) retag({ row, other: others[0] });",
    "row.bump();",
    "shrink(others);",
    "[row.size].forEach(remember);",
    "others.sort((a, b) => a.size - b.size);",
    "if (row.size === 3) ids.length = 0;",
    "grow(row.size);",
], ["id", "id", "tag", "rank", "boss.id", "owner!.id", "owner?.id"],
   ["number[]", "number[]", "readonly number[]"])  # fmt: skip
