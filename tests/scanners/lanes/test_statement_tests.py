"""`tests/judge` runs Python's settling tests. The others are at least read by their language's grammar."""

import pytest

from scanners.lanes import load_lane
from scanners.lanes.framework import discover
from scanners.lanes.module import Module
from scanners.lanes.statement_tests import FRAMES

AROUND = {
    "python": ("a.py", "CODE\n"),
    "javascript": ("a.ts", "CODE\n"),
    "ruby": ("a.rb", "CODE\n"),
    "php": ("a.php", "<?php\nCODE\n"),
    "go": ("a.go", "package a\nfunc f() {\nCODE\n}\n"),
    "java": ("A.java", "class A { void f() {\nCODE\n} }\n"),
    "csharp": ("A.cs", "class A { async Task F() {\nCODE\n} }\n"),
    "rust": ("a.rs", "fn f() {\nCODE\n}\n"),
}


@pytest.mark.parametrize("name", FRAMES)
def test_each_orms_tests_parse(name):
    lane, (path, around) = load_lane(name), AROUND[name]
    orms = filter(None, (each.orm for each in discover(f"scanners.lanes.{name}.frameworks")))
    recordings = [each.advice.recording for each in orms if each.advice.recording]
    assert recordings
    for code in (FRAMES[name].filled(each, pattern) for each in recordings for pattern in ("", "count[(]")):
        assert not Module(path, around.replace("CODE", code).encode(), lane).damage, code
