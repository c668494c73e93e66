"""A walk that collects passes over a repeat; only one that seeks an end raises."""

import pytest

from tests.scanners.proof.harness import Case, patched, proved


class Page:
    def __init__(self, name):
        self.name, self.next, self.links = name, None, []


def fixed(source, shape, operation, folder):
    case = Case("app.py", source, "RC-2", shape, operation)
    row, names = proved(case), {}
    exec(patched(case, row, folder), names)
    one, other = Page("a"), Page("b")
    one.next, other.next, one.links, other.links = other, one, [other], [one]
    return row.fix, lambda: names["walk"](one)


def test_a_chain_that_is_listed_stops_at_the_first_repeat(tmp_path):
    source = """
        def walk(page):
            names = []
            while page:
                names.append(page.name)
                page = page.next
            return names
        """
    fix, walk = fixed(source, "chain", "while page", tmp_path)
    assert fix.verified and walk() == ["a", "b"]


def test_a_search_for_the_end_raises(tmp_path):
    source = """
        def walk(page):
            while page.next:
                page = page.next
            return page.name
        """
    fix, walk = fixed(source, "chain", "while page", tmp_path)
    assert fix.verified
    with pytest.raises(ValueError, match="cycle"):
        walk()


def test_links_that_go_both_ways_are_each_listed_once(tmp_path):
    source = """
        def walk(page):
            names = [page.name]
            for linked in page.links:
                names.extend(walk(linked))
            return names
        """
    fix, walk = fixed(source, "recursion", "walk(linked)", tmp_path)
    assert walk() == ["a", "b"]
    assert not fix.verified and "two paths" in fix.check
