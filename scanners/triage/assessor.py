"""Assesses a task: its level, the files and services that it touches, its risk, and who should work on it."""

import re
from dataclasses import dataclass
from typing import Literal

from scanners.index.symbols import Symbol
from scanners.index.texts import is_frontend, role_of
from scanners.report.wording import count
from scanners.triage import task_words
from scanners.triage.actions import affirmed, reports_fault
from scanners.triage.criteria import Criteria, any_of
from scanners.triage.reading import Reading
from scanners.triage.task_words import Kind
from scanners.usage.symbol_uses import find_uses, likely_uses

Level = Literal["simple", "standard", "complex"]
Grade = Literal["low", "medium", "high"]


_MOST_LOCATED = 5  # More files that fit show vague words, and no larger task.
_USERS = 2
_TEST_BYTES = 500_000  # The tests that may be parsed for one name.
_MODEL_FILE = re.compile(r"(?i)(?:^|/)(?:models?|entit(?:y|ies))[/.]")
_SERVICE_FILES = {
    "database": re.compile(r"\.sql$|(?:^|/)migrations?/"),
    "workers": re.compile(r"(?:^|/)(?:workers?|queues?|jobs|tasks)[/.]"),
    "cache": re.compile(r"(?i)cach(?:e|ing)"),
}
_CONFIDENCE = {"high": 0.9, "medium": 0.75, "low": 0.55}


@dataclass(frozen=True)
class Assessment:
    task: str
    complexity: Level
    confidence: float
    phases: tuple[str, ...]
    estimated_files: int
    services_affected: tuple[str, ...]
    integration_complexity: Grade
    risk_level: Grade
    dependency_depth: int
    recommended_workflow: str
    token_budget: int
    estimated_duration: str
    agent_sequence: tuple[str, ...]
    rationale: str
    clarity: Grade  # How clear the task is. `confidence` is the middle of this band, and no probability.
    named_files: tuple[str, ...]


def assess(reading: Reading, criteria: Criteria) -> Assessment:
    task = _Task(reading, criteria)
    changed, risk, clarity = task.estimated_files(), task.risk(), task.clarity()
    files, found = changed + len(task.tests), task.paths + task.located + task.tests
    thresholds = criteria["file_thresholds"]
    level: Level = "simple"
    if changed >= thresholds["complex"]:
        level = "complex"
    elif changed >= thresholds["standard"] or risk == "high":
        level = "standard"
    plan = criteria["levels"][level]
    reasons = [
        f"about {count(changed, 'file')}"
        + f" ({len(task.paths)} found in the repository)" * bool(task.paths)
        + f" ({len(task.located)} found by a search of its words)" * bool(task.located)
        + f", besides {count(len(task.tests), 'test file')} to update" * bool(task.tests),
        f"{count(len(task.services), 'service')} ({', '.join(task.services) or 'only documentation'})",
        f"{task.integration} integration complexity",
        f"{risk} risk" + f" ({', '.join(task.risks)})" * bool(task.risks),
        f"{clarity} clarity of the description",
    ]
    return Assessment(
        task=reading.ask.title or reading.ask.text.partition("\n")[0],
        complexity=level,
        confidence=_CONFIDENCE[clarity],
        phases=tuple(plan["phases"]),
        estimated_files=files,
        services_affected=tuple(task.services),
        integration_complexity=task.integration,
        risk_level=risk,
        dependency_depth=len(task.services) + (task.integration != "low"),
        recommended_workflow=criteria["workflows"][task.workflow(level)],
        token_budget=plan["token_budget"],
        estimated_duration=plan["duration"],
        agent_sequence=task.agents(level),
        rationale=f"Classified as {level.upper()} due to: {'; '.join(reasons)}.",
        clarity=clarity,
        named_files=tuple(found[:20]),
    )


def describe(result: Assessment) -> list[tuple[str, str]]:
    """What the rationale leaves out, each under its label."""
    return [
        ("Workflow", result.recommended_workflow),
        ("Phases", " → ".join(result.phases)),
        ("Agents", " → ".join(result.agent_sequence)),
        ("Budget", f"{result.token_budget:,} tokens, {result.estimated_duration}"),
        ("Confidence", f"{result.confidence} (the band for {result.clarity} clarity of the task; not a probability)"),
    ]


class _Task:
    def __init__(self, reading: Reading, criteria: Criteria) -> None:
        self.reading, self.criteria = reading, criteria
        ask = reading.ask
        self.said = [self._plain(each) for each in ask.said("title", "body", "schema")]
        self.title = self._plain(ask.title) or " ".join(self.said[:1])
        self.destroys_data = bool(task_words.DESTROYS_DATA.search(self.title)) and not task_words.NOT_REAL_DATA.search(
            self.title
        )
        self.kind = "removal" if self.destroys_data else self._kind()
        self.is_prose = self._is_prose()
        self.is_trivial = self._is_trivial()
        is_symptom = self.kind == "bug" and not task_words.KINDS["bug"].search(
            self.title
        )  # "The whole page goes blank."
        self.is_broad = not is_symptom and any(affirmed(any_of(criteria["broad"]), [self.title]))
        self.builds = self.kind != "bug" and not self.is_trivial
        self.changes_schema = self._changes_schema()
        self.paths = self._paths()
        self.located = [] if self.paths or self.is_prose else [each.path for each in reading.located[:_MOST_LOCATED]]
        self.tests = self._tests()
        self.integration = self._integration()
        self.risks = self._risks()
        self.services = self._services()

    def _plain(self, sentence: str) -> str:
        """Without code, and without the project's own nouns: where all is about documents, "document" is no cue."""
        text = task_words.TICKET.sub("", _without_code(sentence))
        return task_words.NOUN.sub(lambda word: "thing" if self.reading.search.is_own_noun(word[0]) else word[0], text)

    def _kind(self) -> Kind:
        if (prefix := re.match(r"(\w+)(?:\(.{0,40}\))?!?: ", self.title)) and prefix[1] in task_words.PREFIXES:
            return task_words.PREFIXES[prefix[1]]
        if kind := next((kind for kind, pattern in task_words.KINDS.items() if pattern.search(self.title)), None):
            return kind
        if self.reading.ask.said("steps", "observed") or self.reading.cues.contradiction.score == 2:
            return "bug"
        if task_words.SMALL_CHANGE.search(self.title) or task_words.WISH.search(self.title):
            return "feature"
        return "bug" if reports_fault(self.title) or task_words.STATES_A_FACT.search(self.title) else "feature"

    def _is_prose(self) -> bool:
        """Whether only documentation changes."""
        if self.kind in ("refactor", "performance") or " and " in self.title:
            return False
        roles = {role_of(each.symbol.path) for each in self.reading.named.subjects}
        if roles == {"docs"}:
            return True
        is_about_text = task_words.ABOUT_TEXT.search(self.title) or task_words.KINDS["bug"].search(self.title)
        is_symptom = reports_fault(self.title) or task_words.STATES_A_FACT.search(
            self.title
        )  # "Document upload fails."
        return bool(task_words.IN_PROSE.search(self.title) and (is_about_text or not is_symptom))

    def _is_trivial(self) -> bool:
        """Whether the thing changed is small, whatever part of the product it lies in."""
        if self.destroys_data or self.is_prose:
            return self.is_prose
        changed = task_words.SETTING.sub("", self.title)
        if self.reading.cues.cost.score == 2 and self.kind != "removal" and self.reading.cues.topic != "deletion":
            return False
        is_small = any_of(self.criteria["trivial"]).search(changed) or task_words.SMALL_THING.search(changed)
        return bool(is_small) and " and " not in changed

    def _changes_schema(self) -> bool:
        if self.is_prose:
            return False
        if self.destroys_data:
            return bool(re.search(r"\bdrop\b.*\btables?\b", self.title))
        if self.reading.cues.action == "a migration":
            return True
        if self.kind == "removal" and any(_is_stored(each.symbol) for each in self.reading.named.subjects):
            return True
        stored = r"\b(?:columns?|tables?|models?)\b|\bfields? (?:to|from|on)\b"
        shown = r"\b(?:serializer|form|ui|view|list|page|response|method)\b"
        return self.builds and bool(re.search(stored, self.title)) and not re.search(shown, self.title)

    def _paths(self) -> list[str]:
        """The named files; and their users too, where the task changes what those rely on."""
        paths = [each.symbol.path for each in self.reading.named.subjects if not each.rivals]
        if self.is_prose:
            return [path for path in dict.fromkeys(paths) if role_of(path) == "docs"] or self._named_pages()
        if self.kind in ("refactor", "removal") and not self.is_trivial:
            paths += [use.path for use in self.reading.reach.uses]
        elif self.changes_schema:
            paths += [use.path for use in self.reading.reach.uses if use.is_inheritance]
        return list(dict.fromkeys(paths))

    def _tests(self) -> list[str]:
        """Those that break when a name goes. They only follow the change, so they do not raise its level."""
        is_reworked = self.kind in ("refactor", "removal") and not self.is_trivial
        if not (is_reworked and task_words.BREAKS_A_NAME.search(self.title)):
            return []
        code = self.reading.code
        symbols = [each.symbol for each in self.reading.named.subjects if not each.rivals]
        censuses = ((each, find_uses(code, each, ("test",), _TEST_BYTES // len(symbols))) for each in symbols)
        paths = (use.path for symbol, census in censuses for use in likely_uses(code, symbol, census))
        return [path for path in dict.fromkeys(paths) if path not in self.paths]

    def _named_pages(self) -> list[str]:
        """The files at the root that the title names without their extension."""
        names = re.findall(r"\b(?:readme|changelog|contributing)\b", self.title)
        return [path for path in self.reading.code.files.with_role("docs") if path.lower().rpartition(".")[0] in names]

    def _mentions(self, terms: list[str], sentences: list[str]) -> int:
        return sum(1 for _ in affirmed(any_of(terms), sentences))

    def _integration(self) -> Grade:
        grades: tuple[Grade, ...] = ("high", "medium")
        found = (grade for grade in grades if self._mentions(self.criteria["integrations"][grade], [self.title]))
        return next(found, "low") if self.builds else "low"

    def _risks(self) -> list[str]:
        """A risk counts when the title holds it, or when the text of something to be built returns to it."""
        risks = [
            name
            for name, terms in self.criteria["risks"].items()
            if not self.is_trivial
            and (
                any_of(terms).search(self.title)
                or (self.builds and len(any_of(terms).findall(" ".join(self.said))) >= 3)
            )
        ]
        if (
            self.reading.cues.action == "a migration"
            and task_words.MOVES_DATA.search(self.title)
            and "data migration" not in risks
        ):
            risks.append("data migration")
        if self.kind == "bug":
            risks = [risk for risk in risks if risk in ("security", "payments")]
        if self.destroys_data:
            risks.append("data loss")
        elif self.kind == "removal" and not self.is_trivial and "breaking change" not in risks:
            risks.append("breaking change")
        return risks + ["schema change"] * self.changes_schema

    def _is_critical(self) -> bool:
        """Whether it builds or replaces a system whose failure is costly, rather than mending or adjusting one."""
        is_tweak = task_words.SMALL_CHANGE.search(self.title) and not task_words.SWITCHES.search(self.title)
        is_adjustment = self.kind in ("removal", "performance") or is_tweak
        return self.builds and not is_adjustment and bool(set(self.risks) - {"breaking change", "schema change"})

    def _services(self) -> list[str]:
        if self.is_prose:
            return []
        found = {_service_of(path) for path in self.paths or self.located if role_of(path) not in ("test", "docs")}
        if self.destroys_data:
            found.add("database")
        table = self.criteria["services"]
        text = self.said if self.builds else [self.title]
        if self.builds or not found:
            found |= {name for name, terms in table.items() if self._mentions(terms, text)}
        if self.changes_schema or (self.integration != "low" and not task_words.SMALL_CHANGE.search(self.title)):
            found |= {"backend", "database"}
        if self._is_critical() and {"security", "payments"} & set(self.risks):
            found |= {"backend", "frontend", "database"}
        if self.integration == "high" and "security" in self.risks:
            found |= {"cache"}  # For sessions.
        services = [name for name in table if name in found]
        if self.is_trivial and not self.paths:
            services = ["frontend"] if "frontend" in services else services[:1]
        return services or ["backend"]

    def estimated_files(self) -> int:
        if self._is_critical():
            return max(len(self.paths), 8 + 2 * len(self.services) + 2 * len(self.risks))
        if self.located and not self.is_trivial:
            beside = {"feature": len(self.services), "refactor": _USERS}  # New files, or those that use the old.
            files = len(self.located) + beside.get(self.kind, 0)
        elif not self.builds or (self.kind != "feature" and self.paths) or task_words.SMALL_CHANGE.search(self.title):
            files = len(self.paths) or (1 if self.is_prose or task_words.ONE_TYPO.search(self.title) else 2)
        else:
            files = max(len(self.paths), 3 if self.kind == "performance" else 1 + 2 * len(self.services))
        if self.changes_schema:
            files = max(files + 1, 5)
        return max(files * 2, 12 if self.builds else 8) if self.is_broad else files

    def risk(self) -> Grade:
        if self.destroys_data or self._is_critical() or any_of(self.criteria["grave"]).search(self.title):
            return "high"
        return (
            "medium" if self.risks or self.integration != "low" or (self.builds and len(self.services) > 1) else "low"
        )

    def clarity(self) -> Grade:
        words = len(self.reading.ask.text.split())
        if self.paths and not self.reading.named.missing:
            return "high"
        is_familiar = self.is_trivial or any(pattern.search(self.title) for pattern in task_words.KINDS.values())
        return "medium" if self.reading.is_english and words >= 4 and (is_familiar or words >= 30) else "low"

    def workflow(self, level: Level) -> str:
        if "security" in self.risks and self.risk() == "high":
            return "security"
        if self.destroys_data or "data migration" in self.risks or (self.changes_schema and self.kind == "removal"):
            return "migration"
        if self.kind == "feature" and self.integration != "low" and (level == "complex" or "integrat" in self.title):
            return "integration"
        return "refactor" if self.kind == "removal" else self.kind

    def agents(self, level: Level) -> tuple[str, ...]:
        table = self.criteria["agents"]
        specialists = list(dict.fromkeys(table.get(service, table["backend"]) for service in self.services or ["docs"]))
        if level == "simple":
            return tuple(specialists[:2])
        if level == "standard":
            if not self.changes_schema and len(specialists) > 1:
                specialists = [each for each in specialists if each != table["database"]]
            return ("orchestrator", *specialists[:3], "testing-specialist")
        auditor = ["security-auditor"] * bool({"security", "payments"} & set(self.risks))
        return ("orchestrator", "architect-review", *specialists[:3], *auditor, "testing-specialist", "qa-specialist")


def _without_code(sentence: str) -> str:
    """The words of `AUTH_TIMEOUT` or `billing/tax.py` say where a change lies, not what it is."""
    return re.sub(r"`[^`]*`|\S+[/_]\S+|\S+\.[a-z]{2,4}\b", "it", sentence).lower()


def _is_stored(symbol: Symbol) -> bool:
    return symbol.kind in ("class", "field") and bool(_MODEL_FILE.search(symbol.path))


def _service_of(path: str) -> str:
    if is_frontend(path):
        return "frontend"
    return next((name for name, pattern in _SERVICE_FILES.items() if pattern.search(path)), "backend")
