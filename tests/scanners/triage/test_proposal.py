import pytest

from scanners.index.texts import Texts
from scanners.snapshot import MemorySnapshot
from scanners.triage.proposal import Config, parse_config, score_proposal

README = {"README.md": "word " * 100}


def score(text="", files=None, config=b"", **options):
    return score_proposal(text, Texts(MemorySnapshot(files or {})), parse_config(config), **options)


def points(name, *arguments, **options):
    return next(each.score for each in score(*arguments, **options).dimensions if each.name == name)


def sources(number):
    return {f"m{n}.py": "" for n in range(number)}


@pytest.mark.parametrize(("words", "expected"), [(0, 0), (1, 4), (249, 4), (250, 10), (899, 10), (900, 18), (2000, 25)])
def test_proposal_size(words, expected):
    assert points("proposal_size", "w " * words) == expected


@pytest.mark.parametrize(("lines", "expected"), [(29, 0), (30, 4), (79, 4), (80, 8)])
def test_proposal_structure(lines, expected):
    assert points("proposal_structure", "w\n \n" * lines) == expected


@pytest.mark.parametrize(("number", "expected"), [(0, 0), (19, 4), (20, 10), (80, 18), (249, 18), (250, 25)])
def test_source_surface(number, expected):
    assert points("source_surface", "", sources(number) | {"node_modules/a/b.js": ""}) == expected


def test_platform_surface():
    files = {"package.json": "", "tsconfig.json": "", "go.mod": ""}
    assert points("platform_surface", "", files) == 10
    assert points("platform_surface", "", files, platform="web") == 6
    assert points("platform_surface", "", files, platform="go") == 0


def test_readiness_gap():
    assert points("readiness_gap", "", sources(1)) == 15
    assert points("readiness_gap", "", sources(1) | README) == 0
    assert points("readiness_gap", "", {}) == 0
    assert points("readiness_gap", "", sources(1) | README, readiness={"docs_ok": False}) == 15


def test_domains_are_distinct_whole_words():
    assert points("requirement_domains", "The author's latest capital design: test, test, tests, API") == 0
    assert points("requirement_domains", "Authentication, caching, APIs and tests") == 7
    assert points("requirement_domains", "api auth browser cache database deploy design mobile") == 12


def test_tier_agents_and_drivers():
    result = score("w " * 2000, sources(80))
    assert (result.score, result.tier, result.suggested_agents) == (58, "complex", 3)
    assert result.drivers[:2] == ("large proposal text", "medium existing source surface")


def test_overrides():
    config = b"complexity:\n  medium_at: 1\n  complex_at: 2\n  very_complex_at: 8\n  max_agents: 4\n"
    result = score("w", config=config + b"  dimension_weights: {proposal_size: 50}\n")
    assert (result.score, result.tier, result.suggested_agents, result.dimensions[0].max) == (8, "very_complex", 4, 50)
    assert parse_config(b"other: 1") == Config()


@pytest.mark.parametrize("config", [b"a: [", b"medium_at: many", b"medium_at: 99", b"dimension_weights: {size: 1}"])
def test_mistakes_name_the_file(config):
    with pytest.raises(ValueError, match=r"sprint_bookends\.yaml"):
        parse_config(config)
