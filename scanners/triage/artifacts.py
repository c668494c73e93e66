"""Resolves what an ask mentions to definitions and files, and picks those that the ask is about."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from posixpath import dirname, splitext

from scanners.engine.code import Code
from scanners.index.symbols import Symbol, file_symbol
from scanners.index.texts import LIVE, role_of
from scanners.index.words import word_pattern
from scanners.triage.mentions import Mention
from scanners.triage.paths import matching_folders, matching_paths, module_paths
from scanners.triage.routing import handlers_of

_README_OPENING = 1000  # Bytes.
_MOST_SUBJECTS = 6
_MOST_NAMES = 14  # Each name costs a search of the repository.


@dataclass(frozen=True)
class Artifact:
    written: str
    symbol: Symbol
    rivals: tuple[Symbol, ...] = ()  # As plausible as `symbol`.
    unlikely: tuple[Symbol, ...] = ()
    is_plain_word: bool = False  # Only its place in the sentence marks it as a name.


@dataclass(frozen=True)
class Named:
    subjects: tuple[Artifact, ...]
    missing: tuple[str, ...]  # Written as code, and not defined in the repository.
    proposed: tuple[str, ...]


def resolve(mentions: Sequence[Mention], text: str, code: Code, *, is_question: bool) -> Named:
    """The title's artifacts are the subjects; failing those the body's; failing those a trace's innermost frame."""
    resolver = _Resolver(code, mentions, text, is_question)
    missing, proposed = [], []
    found: list[Artifact] = []
    for source in ("title", "body", "trace", "aside"):
        written = [mention for mention in mentions if mention.source == source and (is_question or not mention.route)]
        for mention in written if source == "trace" else written[:_MOST_NAMES]:
            artifact = resolver.artifact(mention)
            if mention.proposed and (
                not artifact or artifact.rivals or (artifact.symbol.owner and "." not in mention.name)
            ):
                proposed.append(str(mention))
            elif not artifact:
                is_meant = (
                    mention.certain or bool(mention.route) or (is_question and not _is_product_name(code, mention.name))
                )
                missing += [str(mention)] * (source == "title" and is_meant)
            elif mention.certain or is_question or not artifact.rivals:
                found.append(artifact)
                if source == "trace":
                    break
        # A question about a name that is not there must not be answered for some other name.
        if found or (is_question and missing):
            break
    if source != "title":
        found = [each for each in found if not each.rivals] or found
    elif found:
        found += resolver.members_of(found, [each for each in mentions if each.source == "body"][:_MOST_NAMES])
    unique = {artifact.symbol: artifact for artifact in reversed(found)}
    subjects = [each for each in reversed(unique.values()) if not any(each.symbol.holds(other) for other in unique)]
    return Named(tuple(subjects[:_MOST_SUBJECTS]), tuple(missing), tuple(proposed))


def _is_product_name(code: Code, word: str) -> bool:
    """Whether the README opens with the word."""
    readmes = (path for path in code.files.roles if path.lower().startswith("readme"))
    return any(word_pattern(word).search(code.files.content(path), 0, _README_OPENING) for path in readmes)


class _Resolver:
    def __init__(self, code: Code, mentions: Sequence[Mention], text: str, is_question: bool) -> None:
        self.is_question = is_question
        self.code, self.paths = code, code.files.paths()
        self.names = list(dict.fromkeys(part for mention in mentions for part in mention.name.split(".")))
        written = dict.fromkeys(mention.path for mention in mentions if mention.path)
        self.files = [path for each in written for path in matching_paths(each, self.paths)]
        self.names += re.findall(r"\b(?:on|of|in|from) (?:the )?([A-Z][a-z]+)\b", text)[:2]  # "`name` on Site"
        self.words = {word.removesuffix("s") for word in re.findall(r"\w+", text.lower())}

    def artifact(self, mention: Mention) -> Artifact | None:
        find = self._routed if mention.route else self._in_file if mention.path else self._by_name
        candidates = find(mention)
        if not candidates and mention.name.endswith(("?", "!")):  # Only some languages end a name so.
            candidates = find(replace(mention, name=mention.name[:-1]))
        if not candidates:
            return None
        # The ask's own words settle which is meant. The other tests only make one likelier.
        candidates = _narrowed(
            candidates,
            lambda each: role_of(each.path) in LIVE,
            lambda each: each.path in self.files,
            lambda each: bool(each.owner) and each.owner in self.names,
        )
        likely = _narrowed(
            candidates,
            lambda each: each.owner.lower().removesuffix("s") in self.words - {""},
            lambda each: any(
                step.lower().removesuffix("s") in self.words for step in self._own_steps(each, candidates)
            ),
            lambda each: each.kind in ("function", "class"),
            lambda each: getattr(self.code.owner(each), "form", "class") == "class",
        )
        if len(likely) <= _MOST_NAMES:
            likely = _narrowed(likely, lambda each: not self.code.overridden(each))
        unlikely = tuple(each for each in candidates if each not in likely)
        return Artifact(
            str(mention),
            likely[0],
            tuple(likely[1:]),
            unlikely,
            not mention.certain and mention.name.islower() and mention.name.isalpha(),
        )

    def members_of(self, containers: list[Artifact], mentions: list[Mention]) -> list[Artifact]:
        """What the body picks out of a class or file that the title names."""
        wholes = [each.symbol for each in containers if each.symbol.kind in ("class", "file") and not each.rivals]
        names = {each.name for each in mentions if each.certain and not each.proposed}
        inside = (each for whole in wholes for each in self.code.symbols_in(whole.path) if whole.holds(each))
        return [Artifact(each.name, each) for each in inside if names & {each.name, str(each)}]

    def _own_steps(self, symbol: Symbol, candidates: list[Symbol]) -> set[str]:
        """The parts of its path that tell it from other candidates."""
        steps = set(splitext(symbol.path)[0].split("/")) - {symbol.name}
        return {step for step in steps if not all(step in each.path for each in candidates)}

    def _routed(self, mention: Mention) -> list[Symbol]:
        return handlers_of(self.code, mention.route)

    def _in_file(self, mention: Mention) -> list[Symbol]:
        paths = matching_paths(mention.path, self.paths)
        if not paths:
            return [Symbol("folder", each, each) for each in matching_folders(mention.path, self.paths)]
        if len(paths) > _MOST_NAMES:
            return list(map(file_symbol, paths))
        inside = [symbol for path in paths for symbol in self._inside(path, mention)]
        return inside or list(map(file_symbol, paths))

    def _inside(self, path: str, mention: Mention) -> list[Symbol]:
        symbols = self.code.symbols_in(path) if mention.name or mention.line else []
        named = [each for each in symbols if mention.name in (each.name, str(each))]
        if named:
            return _narrowed(named, lambda each: each.spans(path, mention.line))
        is_built = splitext(path)[1] != splitext(mention.path)[1]  # Its lines are not the source's.
        around = self.code.symbol_at(path, mention.line) if mention.line and not is_built else None
        return [around] if around else []

    def _by_name(self, mention: Mention) -> list[Symbol]:
        qualifier, _, name = mention.name.rpartition(".")
        owner = qualifier.rpartition(".")[2]
        if owner[:1].isupper() and (members := self.code.members_named(owner, name)):
            return members
        if not qualifier and (near := self._beside_other_mentions(name)):
            return near
        if qualifier and (handlers := self.code.handlers(mention.name)):
            return handlers
        defined = self.code.definitions(name)
        if not qualifier:
            return defined or self._modules(mention)
        qualified = [
            each
            for each in defined
            if owner.lower() in (each.owner.lower(), *splitext(each.path)[0].lower().split("/"))
        ]
        # After a variable, as in `page.get_site()`, only a compound name is distinctive enough to stand alone.
        distinctive = owner[:1].islower() and re.search(r"[a-z](?:_|[A-Z])", name)
        return qualified or self._modules(mention) or (defined if distinctive else [])

    def _beside_other_mentions(self, name: str) -> list[Symbol]:
        """The name's definitions in the files, or else the classes, that the ask also mentions."""
        in_files = [each for path in self.files[:_MOST_SUBJECTS] for each in self.code.symbols_in(path, name)]
        owners = [each for each in self.names if each[:1].isupper() and each != name][:_MOST_SUBJECTS] * name[
            0
        ].islower()
        return in_files or next(filter(None, (self.code.members_named(owner, name) for owner in owners)), [])

    def _modules(self, mention: Mention) -> list[Symbol]:
        paths = module_paths(mention.name, self.paths) if mention.certain or self.is_question else []
        return [
            Symbol("folder", dirname(path), dirname(path)) if path.endswith("/__init__.py") else file_symbol(path)
            for path in paths
        ]


def _narrowed(candidates: list[Symbol], *tests: Callable[[Symbol], bool]) -> list[Symbol]:
    """Applies each test that leaves something."""
    for test in tests:
        if len(candidates) > 1:
            candidates = list(filter(test, candidates)) or candidates
    return candidates
