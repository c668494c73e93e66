"""Each language's frame for the test that settles a database row. An ORM fills it with its `Advice.recording`."""

import textwrap
from typing import NamedTuple


class Frame(NamedTuple):
    helper: str  # Defines `statements(rows)`, which adds rows, runs the code, and gives what `sql` then holds.
    same: str  # Asserts that more rows take no more statements.
    matches: str  # Asserts that a statement matches PATTERN, in either case.

    def filled(self, recording: str, pattern: str = "") -> str:
        head, _, tail = self.helper.partition("RECORDING")
        lines = textwrap.indent(recording, head.rpartition("\n")[2]).lstrip()
        return f"{head}{lines}{tail}\n{self.matches.replace('PATTERN', pattern) if pattern else self.same}"


FRAMES = {
    "python": Frame(
        "def statements(rows):\n    add_rows(rows)\n    RECORDING\n    return sql\n",
        "assert len(statements(2)) == len(statements(6))",
        'assert re.search(r"(?i)PATTERN", " ".join(statements(2)))',
    ),
    "javascript": Frame(
        "let sql = [];\nRECORDING\n"
        "async function statements(rows) {\n  await addRows(rows);\n  sql = [];\n  await exercise();\n  return sql;\n}",
        "expect((await statements(2)).length).toBe((await statements(6)).length);",
        "expect((await statements(2)).join()).toMatch(/PATTERN/i);",
    ),
    "ruby": Frame(
        "def statements(rows)\n  add_rows(rows)\n  sql = []\n  RECORDING\n  sql\nend\n",
        "assert_equal statements(2).size, statements(6).size",
        'assert_match(/PATTERN/i, statements(2).join(" "))',
    ),
    "php": Frame(
        "$statements = function (int $rows) {\n    $this->addRows($rows);\n    RECORDING\n    return $sql;\n};",
        "$this->assertSame(count($statements(2)), count($statements(6)));",
        "$this->assertMatchesRegularExpression('/PATTERN/i', implode(' ', $statements(2)));",
    ),
}
