"""A family's rule files, compiled."""

from collections import Counter
from collections.abc import Callable, Iterable, Mapping
from contextlib import suppress
from dataclasses import dataclass, field, replace
from datetime import date
from functools import cache, cached_property, lru_cache, partial

from homebase.authority.facts import Facts, Findings
from homebase.authority.rules.ambiguities import doubt_about_meaning
from homebase.authority.rules.decline_reasons import explained
from homebase.authority.rules.engine import Engine
from homebase.authority.rules.english import Lexer, Meaning, read
from homebase.authority.rules.kinds import doubt_about_kinds, mentions_all, sparing_own_reminders, spelled_out
from homebase.authority.rules.markdown import entries
from homebase.authority.rules.meaning import Clause, NotUnderstood, UnknownApprover, UnlistedKind
from homebase.authority.rules.policy import Policy, policies
from homebase.authority.rules.readback import notes_on_nights, read_back, set_aside
from homebase.authority.rules.suggest import rewordings
from homebase.authority.rules.timing import with_family_days
from homebase.authority.rules.trials import Trial, examples, warnings
from homebase.catalogue import CATALOGUE
from homebase.common.limits import MOST_MISREAD, MOST_RULES
from homebase.household.model import Household

_MOST_NAMED = 3
_NOT_RULES = "I did not read this, because so much above it is not a rule."


@dataclass(frozen=True)
class Rule:
    """One sentence of a rule file. Its suggestion and examples are slow, so they wait to be asked for."""

    file: str
    line: int
    text: str
    understood: bool
    reading: str  # the rule in plain words, or why it was not understood
    cedar: str = ""
    keeps: tuple[str, ...] = ()  # of one that is not understood: the signed rules that stay in force for it
    kind: str | None = None  # of one that is not understood: the kind of thing that it must spell out
    _trials: tuple[Trial, ...] = field(default=(), repr=False, compare=False)
    _examples: Callable[[], tuple[str, ...]] = field(default=tuple, repr=False, compare=False)
    _suggest: Callable[[], str | None] | None = field(default=None, repr=False, compare=False)
    _spell_out: Callable[[list[str]], str | None] | None = field(default=None, repr=False, compare=False)
    _afresh: Callable[[], "Rule"] | None = field(default=None, repr=False, compare=False)

    def as_newly_written(self) -> "Rule":
        """How a signed rule would be read if it were written today."""
        return replace(self._afresh(), file=self.file, line=self.line) if self._afresh else self

    @property
    def suggestion(self) -> str | None:
        """A wording that compiles and keeps everything that the sentence says."""
        return self._suggest() if self._suggest else None

    def with_members(self, members: list[str]) -> str | None:
        """A wording that compiles, with its `kind` in quotes, and these beside it."""
        return self._spell_out(members) if self._spell_out else None

    @property
    def clauses(self) -> list[Clause]:
        return [trial.clause for trial in self._trials]

    @property
    def place(self) -> str:
        return f"{self.file}, line {self.line}"

    @property
    def is_draft(self) -> bool:
        """Not understood, and not one that was signed when it was."""
        return not self.understood and self.text not in self.keeps

    @property
    def standing(self) -> str:
        """What a draft's author needs to know. Empty for any other rule."""
        stays = "".join(f" Meanwhile “{text}” stays in force." for text in self.keeps[:_MOST_NAMED])
        more = f" So do {len(self.keeps) - _MOST_NAMED} more." * (len(self.keeps) > _MOST_NAMED)
        return f"Draft, not in force.{stays}{more}" * self.is_draft

    @property
    def advice(self) -> str | None:
        return self.suggestion and f"Try: {self.suggestion}"

    @property
    def examples(self) -> tuple[str, ...]:
        """Steps on both sides of the rule's boundary."""
        return self._examples()

    def as_json(self) -> dict[str, object]:
        names = ("file", "line", "text", "understood", "reading", "suggestion", "examples", "cedar", "keeps")
        return {name: getattr(self, name) for name in names} | {"nearest": self.suggestion}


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


def compile_rules(
    files: Mapping[str, str], household: Household, *, today: date, signed: bool = False
) -> RuleBook:
    """Compile `files` (name to Markdown). `today` is the day they were signed: "this week" counts from it.

    In `signed` files a kind such as "toys" is enforced as that word: declining it would lift a rule. For
    the same reason, an exception there may be narrower than its rule, which a new action can have widened.
    """
    compiler = _compiler(household.model_dump_json(), today, signed, tuple(CATALOGUE))
    found = [(name, entry) for name, text in sorted(files.items()) for entry in entries(text)]
    rules, compiled = list[Rule](), list[Policy]()
    misread = Counter[str]()  # characters, by file; explaining each line of a novel takes minutes
    for file, entry in found:
        if entry.guidance:
            continue
        if excess := entry.excess or (_NOT_RULES if misread[file] > MOST_MISREAD else None):
            rules.append(Rule(file, entry.line, entry.text, understood=False, reading=excess))
            continue
        rule, its_policies = compiler.sentence(entry.text)
        rules.append(replace(rule, file=file, line=entry.line))
        compiled += its_policies
        misread[file] += 0 if rule.understood else len(entry.text)
    guidance = tuple(entry.text for _, entry in found if entry.guidance)
    return RuleBook(tuple(rules), guidance, Engine(compiled, household))


def read_one(sentence: str, household: Household, today: date) -> Rule:
    """One sentence by itself, as newly written."""
    return _compiler(household.model_dump_json(), today, False, tuple(CATALOGUE)).sentence(sentence)[0]


@lru_cache(maxsize=4)
def _compiler(household: str, today: date, signed: bool, actions: tuple[str, ...]) -> "_Compiler":
    """`actions` only keys the cache: a broad rule covers whichever there are."""
    return _Compiler(Household.model_validate_json(household), today, signed)


class _Compiler:
    """Reads each sentence once, so that typing one rule does not mean reading all the others again."""

    def __init__(self, household: Household, today: date, signed: bool) -> None:
        self._household, self._today, self._signed = household, today, signed
        self._lexer = Lexer(household)
        self.sentence = lru_cache(maxsize=MOST_RULES)(self._sentence)

    def _sentence(self, text: str) -> tuple[Rule, tuple[Policy, ...]]:
        """The rule has no file or line yet."""
        try:
            meaning = self._read(text, signed=self._signed)
        except NotUnderstood as problem:
            return self._declined(text, problem)
        compiled = tuple(policies(text, meaning.clauses))
        readings = [read_back(clause, self._household) for clause in meaning.clauses]
        readings += dict.fromkeys(note for clause in meaning.clauses for note in notes_on_nights(clause))
        trials = tuple(Trial(text, each, self._household, self._today) for each in meaning.clauses)
        rule = Rule(
            "",
            0,
            text,
            understood=True,
            reading=" ".join([*readings, *map(set_aside, meaning.remarks)]),
            cedar="\n\n".join(policy.cedar for policy in compiled),
            _trials=trials,
            _examples=cache(partial(examples, trials)),
            _afresh=lambda: _Compiler(self._household, self._today, signed=False).sentence(text)[0],
        )
        return rule, compiled

    def _declined(self, text: str, problem: NotUnderstood) -> tuple[Rule, tuple[Policy, ...]]:
        # When someone leaves the household, the rules that named them must not lapse.
        kept = tuple(policies(text, problem.clauses)) if isinstance(problem, UnknownApprover) else ()
        reason = explained(problem, text, self._lexer(text), self._household)
        rule = Rule("", 0, text, False, reason, _suggest=cache(partial(self._suggestion, text, problem)))
        if isinstance(problem, UnlistedKind):
            kind = problem.phrase
            rule = replace(
                rule, kind=kind, _spell_out=lambda those: self._first(spelled_out(text, {kind: those}))
            )
        return rule, kept

    def _suggestion(self, text: str, problem: NotUnderstood) -> str | None:
        candidates = rewordings(text, problem, self._lexer, self._household)
        return self._first(one for said in candidates for one in [(said, set()), *spelled_out(said)])

    def _first(self, wordings: Iterable[tuple[str, set[tuple[str, str]]]]) -> str | None:
        """That compiles, and mentions all that it must."""
        for wording, mentions in wordings:
            with suppress(NotUnderstood):
                if mentions_all(self._read(wording, signed=False).clauses, mentions):
                    return wording
        return None

    def _read(self, text: str, *, signed: bool) -> Meaning:
        meaning = read(text, self._lexer, self._household, self._today, signed=signed)
        clauses = tuple(replace(each, condition=with_family_days(each.condition)) for each in meaning.clauses)
        tokens = self._lexer(text)
        clauses = tuple(sparing_own_reminders(clause, tokens, self._household) for clause in clauses)
        for clause in clauses:
            if clause.approvers and clause.approvers.stranger:
                raise UnknownApprover(clause.approvers.stranger, clauses)
        if not signed and (
            doubt := doubt_about_kinds(text, tokens, clauses, self._household)
            or doubt_about_meaning(text, clauses)
        ):
            raise doubt
        return replace(meaning, clauses=clauses)
