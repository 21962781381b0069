"""A family's rule files, compiled."""

from collections import Counter
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from datetime import date
from functools import cached_property

from homebase.authority.facts import Facts, Findings
from homebase.authority.rules.engine import Engine
from homebase.authority.rules.english import Lexer, Meaning, read
from homebase.authority.rules.meaning import NotUnderstood, UnknownApprover, Vague
from homebase.authority.rules.policy import Policy, policies
from homebase.authority.rules.readback import read_back, set_aside
from homebase.authority.rules.review import Trial, examples, warnings
from homebase.authority.rules.sketch import likenesses
from homebase.authority.rules.source import Entry, entries
from homebase.authority.rules.suggest import rewordings
from homebase.authority.rules.trouble import explained
from homebase.household.model import Household
from homebase.limits import MOST_MISREAD

_NOT_RULES = "I did not read this, because so much above it is not a rule."


@dataclass(frozen=True)
class Rule:
    """What only a reader needs is worked out when first asked for."""

    file: str
    line: int
    text: str
    understood: bool
    reading: str  # the rule in plain words, or why it was not understood
    cedar: str = ""
    _trials: tuple[Trial, ...] = field(default=(), repr=False, compare=False)
    _suggest: Callable[[], str | None] | None = field(default=None, repr=False, compare=False)
    _liken: Callable[[], str | None] | None = field(default=None, repr=False, compare=False)

    @cached_property
    def suggestion(self) -> str | None:
        """A wording that compiles and keeps everything that the sentence says."""
        return self._suggest() if self._suggest else None

    @cached_property
    def nearest(self) -> str | None:
        """The suggestion; or, failing that, a rule that compiles and is about the same act."""
        return self.suggestion or (self._liken() if self._liken else None)

    @property
    def advice(self) -> str | None:
        if self.suggestion:
            return f"Try: {self.suggestion}"
        return self.nearest and f"The nearest that works, which may not say all that you mean: {self.nearest}"

    @cached_property
    def examples(self) -> tuple[str, ...]:
        """Steps on both sides of the rule's boundary."""
        return examples(self._trials)

    def as_json(self) -> dict[str, object]:
        names = (
            "file",
            "line",
            "text",
            "understood",
            "reading",
            "suggestion",
            "nearest",
            "examples",
            "cedar",
        )
        return {name: getattr(self, name) for name in names}


@dataclass(frozen=True)
class RuleBook:
    rules: tuple[Rule, ...]
    guidance: tuple[str, ...]
    engine: Engine = field(repr=False, compare=False)

    @property
    def understood(self) -> bool:
        return all(rule.understood for rule in self.rules)

    @cached_property
    def warnings(self) -> tuple[str, ...]:
        return tuple(dict.fromkeys(warnings([trial for rule in self.rules for trial in rule._trials])))

    def evaluate(self, facts: Facts) -> Findings:
        """What the rules say about one step. Safe to call from any thread."""
        return self.engine.evaluate(facts)


def compile_rules(files: Mapping[str, str], household: Household, *, today: date) -> RuleBook:
    """Compile `files` (name to Markdown). `today` is the day they were signed: "this week" counts from it."""
    compiler = _Compiler(household, today)
    found = [(name, entry) for name, text in sorted(files.items()) for entry in entries(text)]
    rules = tuple(compiler.add(name, entry) for name, entry in found if not entry.guidance)
    guidance = tuple(entry.text for _, entry in found if entry.guidance)
    return RuleBook(rules, guidance, Engine(compiler.policies, household))


class _Compiler:
    def __init__(self, household: Household, today: date) -> None:
        self._household, self._today = household, today
        self._lexer = Lexer(household)
        self._misread = Counter[str]()  # characters, by file; explaining each line of a novel takes minutes
        self.policies: list[Policy] = []

    def add(self, file: str, entry: Entry) -> Rule:
        if excess := entry.excess or (_NOT_RULES if self._misread[file] > MOST_MISREAD else None):
            return Rule(file, entry.line, entry.text, understood=False, reading=excess)
        try:
            meaning = self._read(entry.text)
        except NotUnderstood as problem:
            self._misread[file] += len(entry.text)
            return self._declined(file, entry, problem)
        compiled = list(policies(entry.text, meaning.clauses))
        self.policies += compiled
        readings = [read_back(clause, self._household) for clause in meaning.clauses]
        return Rule(
            file,
            entry.line,
            entry.text,
            understood=True,
            reading=" ".join([*readings, *map(set_aside, meaning.remarks)]),
            cedar="\n\n".join(policy.cedar for policy in compiled),
            _trials=tuple(Trial(entry.text, each, self._household, self._today) for each in meaning.clauses),
        )

    def _declined(self, file: str, entry: Entry, problem: NotUnderstood) -> Rule:
        if isinstance(problem, UnknownApprover):
            # When someone leaves the household, the rules that named them must not lapse.
            self.policies += policies(entry.text, problem.clauses)

        def suggest() -> str | None:
            candidates = rewordings(entry.text, problem, self._lexer, self._household)
            return next(filter(self._compiles, candidates), None)

        def liken() -> str | None:
            return next(filter(self._compiles, likenesses(self._lexer(entry.text), self._household)), None)

        reason = explained(problem, entry.text, self._lexer(entry.text), self._household)
        return Rule(
            file,
            entry.line,
            entry.text,
            False,
            reason,
            _suggest=suggest,
            _liken=None if isinstance(problem, Vague) else liken,
        )

    def _read(self, text: str) -> Meaning:
        meaning = read(text, self._lexer, self._household, self._today)
        for clause in meaning.clauses:
            if clause.approvers and clause.approvers.stranger:
                raise UnknownApprover(clause.approvers.stranger, meaning.clauses)
        return meaning

    def _compiles(self, text: str) -> bool:
        try:
            self._read(text)
        except NotUnderstood:
            return False
        return True
