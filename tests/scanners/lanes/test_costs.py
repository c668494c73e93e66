"""Operations that look linear and are not, and the other way round. Each runs once per item of a public parameter."""

import pytest

from tests.snippets import report_of

HOSTS = {
    "py": "def run(items: list[int], n: int):\n    {before}\n    for item in items:\n        {each}\n",
    "kt": "fun run(items: List<Int>, n: Int) {{\n{before}\nfor (item in items) {{\n{each}\n}}\n}}\n",
    "rb": "def run(items, n)\n{before}\nitems.each do |item|\n{each}\nend\nend\n",
    "ts": "export function run(items: number[], n: string) {{ {before} for (const item of items) {{ {each} }} }}",
    "rs": "pub fn run(items: Vec<usize>, mut text: String) {{\n{before}\nfor item in items.iter() {{\n{each}\n}}\n}}\n",
    "java": "public class A {{ public void run(List<Long> items) {{ {before} for (var item : items) {{ {each} }} }} }}",
    "cs": "public class A {{ public void Run(List<int> items) {{ {before} foreach (var item in items) {each} }} }}",
}


def shown(language, before, each):
    source = HOSTS[language].format(before=before, each=each)
    return [row.defect for row in report_of({f"src/lib.{language}": source}, assume_reachable=True).shown]


@pytest.mark.parametrize(
    ("language", "before", "each"),
    [
        ("py", "allowed = range(n)", "print(item in allowed)"),
        ("py", "pass", "print(item in range(len(items)))"),
        ("py", "buffer = bytearray(items)", "del buffer[0]"),
        ("kt", "val allowed = 0..n", "println(item in allowed)"),
        ("rb", "all = items.to_a", "puts all.dup"),
        ("ts", "let rest = Buffer.from(n);", "rest = rest.slice(1);"),
        ("rs", "", "print(items.iter().nth(*item));"),
        ("java", "List<Long> kept = new ArrayList<>();", "kept.add(item);"),
        ("cs", "ImmutableList<int> kept = Start();", "kept = kept.Add(item);"),
    ],
)
def test_constant_time(language, before, each):
    assert shown(language, before, each) == []


@pytest.mark.parametrize(
    ("language", "before", "each", "defect"),
    [
        ("py", "allowed = list(range(n))", "print(item in allowed)", "CX-1"),
        ("py", "left = set(items)", "left = left.difference([item])", "CX-2"),
        ("rb", "text = n.to_s", "puts text.slice!(0)", "CX-3"),
        ("rs", "let mut queue = items.to_vec();", "queue.drain(..1);", "CX-3"),
        ("rs", "", "text.remove(0);", "CX-3"),
        ("rs", "", "print(text.chars().nth(*item));", "CX-1"),
        ("java", "List<Long> kept = new CopyOnWriteArrayList<>();", "kept.add(item);", "CX-2"),
        ("cs", "ImmutableArray<int> kept = Start();", "kept = kept.Add(item);", "CX-2"),
        ("cs", "ImmutableList<int> kept = items.ToImmutableList();", "Log(kept.Contains(item));", "CX-1"),
    ],
)
def test_linear_time(language, before, each, defect):
    assert shown(language, before, each) == [defect]


def test_a_library_call_that_moves_the_rest_for_each_position():
    source = "import { pullAt } from 'lodash';\nexport function drop(rows: Row[], at: number[]) { pullAt(rows, at); }"
    assert [row.defect for row in report_of({"src/lib.ts": source}, assume_reachable=True).shown] == ["CX-3"]
