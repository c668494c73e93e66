"""Valid code that a grammar refuses must not cost a finding."""

import pytest

from scanners.cost.facts import Project
from scanners.snapshot import MemorySnapshot
from tests.snippets import assert_marks, report_of

KOTLIN = """\
{before}
fun unknown(rows: List<String>, kind: Any): List<String> {{
    {inside}
    return rows.filter {{ "$it!" !in rows }} // want CX-1
}}
"""
TYPESCRIPT = """\
export async function unknown(rows: string[], handles: Iterable<Disposable>) {{
  {inside}
  return rows.filter((row) => !rows.includes(row + "!")); // want CX-1
}}
"""


def assert_read(path, source):
    assert not assert_marks({path: source}, assume_reachable=True).unread


@pytest.mark.parametrize(
    ("before", "inside"),
    [
        ("", "when (kind) {\n is Int if kind > 0 -> println(1)\n else if (rows.isEmpty()) -> {}\n else -> {}\n }"),
        ("", "when (kind) {\n is List<*> if kind.any { it == 1 } &&\n rows.isEmpty() -> {}\n else -> {}\n }"),
        ("context(log: Logger, clock: () -> Long)", ""),
        (
            "@Throws(Exception::class)\ncontext(_: Logger)",
            'val a = if (kind == 1) "a" else if (true) "" else "b"',
        ),
        ("", 'val price = $$"${ $5 for $${kind}"'),
        ("", 'val schema = $$$"""\n{"$$id": "${", "of": "$$${kind}"}\n"""'),
    ],
)
def test_kotlin_2(before, inside):
    assert_read("Roster.kt", KOTLIN.format(before=before, inside=inside))


def test_a_lookup_in_a_kotlin_guard_counts():
    source = """\
fun count(rows: List<Any>) {
    for (row in rows) {
        when (row) {
            is String if rows.contains(row + "!") -> println(row) // want CX-1
            else -> println()
        }
    }
}
"""
    assert_read("Roster.kt", source)


@pytest.mark.parametrize(
    "head", ["for (using each of handles)", "for await (await using each of handles)", "for (using each = open(); ; )"]
)
def test_typescripts_using_in_a_loops_head(head):
    assert_read("roster.ts", TYPESCRIPT.format(inside=head + " { await close(each); break; }"))


def test_a_python_continuation_indented_less_than_its_block():
    source = '''\
def unknown(rows: list):
    if rows:
        label = ("""(""" + ')' +  # (
  rows[0].
name)
        return [row for row in rows if row + "!" not in rows]  # want CX-1
'''
    assert_read("roster.py", source)


def test_a_nul_costs_nothing():
    assert_read("roster.ts", TYPESCRIPT.format(inside='const separator = "\0"; // \0'))


def test_a_megabyte_of_conflict_markers_is_got_through():
    assert not report_of({"a.ts": "<<<<<<< HEAD\n=======\n>>>>>>> other\n" * 26_000}).rows


def test_ruby_hands_on_a_block_with_no_name():
    source = "def wrap(**options, &)\n  form_with **options, id: 1, &\nend\n"
    assert not Project.of(MemorySnapshot({"wrap.rb": source})).index.module("wrap.rb").damage


@pytest.mark.parametrize(
    "text",
    [
        "#{\n  shown(<<~TEXT)\n    it's {\n  TEXT\n}",
        "#{<<~INNER.strip if rows}\n  it's #{rows}\nINNER",
        "#{\n  <<-'INNER'\n  def\n  INNER\n}",
        "#{rows.map { 1 } ? <<A : <<B}\na\nA\nb\nB",
    ],
)
def test_a_ruby_heredoc_inside_another(text):
    search = "  rows.select { |row| rows.include?(row + 1) } # want CX-1\n"
    assert_read("roster.rb", f"NOTE = <<~TEXT\n{text}\nTEXT\ndef unknown(rows)\n  rows = rows.to_a\n{search}end\n")
