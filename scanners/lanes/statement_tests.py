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
    "go": Frame(
        "statements := func(rows int) (sql []string) {\n\taddRows(rows)\n\tRECORDING\n\treturn sql\n}",
        "require.Equal(t, len(statements(2)), len(statements(6)))",
        'require.Regexp(t, `(?i)PATTERN`, strings.Join(statements(2), " "))',
    ),
    "java": Frame(
        "IntFunction<List<String>> statements = rows -> {\n    addRows(rows);\n    var sql = new ArrayList<String>();\n"
        "    RECORDING\n    return sql;\n};",
        "assertEquals(statements.apply(2).size(), statements.apply(6).size());",
        'assertTrue(statements.apply(2).toString().matches("(?is).*PATTERN.*"));',
    ),
    "csharp": Frame(
        "async Task<List<string>> Statements(int rows)\n{\n    await AddRows(rows);\n    List<string> sql = [];\n"
        "    RECORDING\n    return sql;\n}",
        "Assert.Equal((await Statements(2)).Count, (await Statements(6)).Count);",
        'Assert.Matches("(?i)PATTERN", string.Join(" ", await Statements(2)));',
    ),
    "rust": Frame(
        "let mut statements = |rows| {\n    add_rows(rows);\n    let sql = Arc::new(Mutex::new(Vec::new()));\n"
        "    RECORDING\n    let sent = sql.lock().unwrap().clone();\n    sent\n};",
        "assert_eq!(statements(2).len(), statements(6).len());",
        'assert!(Regex::new("(?i)PATTERN").unwrap().is_match(&statements(2).join(" ")));',
    ),
}
