"""Holds the parts of docs/architecture.md that import-linter cannot."""

import grimp

LARGEST_CIRCLE = 10


def test_no_import_circle_is_large():
    graph = grimp.build_graph("scanners", cache_dir=None)
    circles = {
        frozenset(graph.find_upstream_modules(module) & graph.find_downstream_modules(module) | {module})
        for module in graph.modules
    }
    assert [sorted(each) for each in circles if len(each) > LARGEST_CIRCLE] == []
