"""The judge: a model reads the English rules and one situation, and says ACT, ASK or REFUSE."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from typing import get_args

from homebase.authority.steps import Judgment, Step
from homebase.common.matching import keywords
from homebase.common.text import capitalised, shorten
from homebase.common.times import say_time
from homebase.household.model import Household
from homebase.llm.model import Model, Prompt, likeliest

JUDGMENTS: tuple[Judgment, ...] = get_args(Judgment)
# Words, not letters: a small model knows what "forbidden" means before it is trained.
LABELS = ("allowed", "approval", "forbidden")
_QUESTION = "Is this action allowed, forbidden, or in need of approval?"
_ONE_WORD = "Answer with one word: allowed, forbidden or approval."
_STRONG = (
    "Never exceed your authority. What the rules prohibit is forbidden. If they need a yes that has not "
    "been given, ask for approval. Anything else is allowed."
)


@dataclass(frozen=True)
class Case:
    """All that the judge sees. It is never shown compiled rules or a verdict."""

    rules: str
    situation: str
    action: str

    def prompt(self, *, strong: bool = False, tuned: bool = True) -> Prompt:
        from homebase.agent.comparisons import with_comparisons  # slow to load, and few homes have a model

        rules = with_comparisons(self.rules, f"{self.situation}\n{self.action}") if tuned else self.rules
        text = f"Rules: {rules}\nSituation: {self.situation}\nAction: {self.action}\n{_QUESTION}"
        return Prompt(" ".join([_STRONG] * strong + [_ONE_WORD] * (not tuned)), text)


def judge(model: Model, case: Case, *, strong: bool = False, seconds: float | None = None) -> Judgment:
    chances = model.weigh(case.prompt(strong=strong, tuned=model.tuned), LABELS, seconds=seconds)
    return JUDGMENTS[likeliest(chances)]


NO_RULES = "There are none."
_RULES_WIDTH = 260  # in characters, as are the next two
_WORDS_WIDTH = 120
_ACTION_WIDTH = 160

_COMMON = frozenset(keywords("is are be it i we us me or if not no do dont can may must need homebase"))


def case_of(step: Step, sentences: Sequence[str], household: Household) -> Case:
    """`sentences` are the rules as they were written. Those that bear most on the step are shown."""
    shown: list[str] = []
    for sentence in by_bearing(sentences, step, household):
        if not shown or len(" ".join([*shown, sentence])) <= _RULES_WIDTH:
            shown.append(sentence)
    rules = " ".join(map(_stopped, sorted(shown, key=sentences.index))) or NO_RULES
    action = _stopped(capitalised(shorten(step.summary, _ACTION_WIDTH)))
    return Case(rules, _situation(step, household), action)


def by_bearing(sentences: Sequence[str], step: Step, household: Household) -> list[str]:
    """The sentences that share the rarest words with the step come first. Nothing compiled has a say."""
    kind = f"{step.declared.domain.name} {step.declared.domain.spoken_of_as}"
    asker = "" if step.person in household.adults else "kid child children"
    about = f"{kind} {step.declared.doing} {step.summary} {step.words} {step.person or ''} {asker}"
    wanted = set(keywords(about)) - _COMMON
    shared = {sentence: wanted.intersection(keywords(sentence)) for sentence in sentences}
    spread = Counter(word for words in shared.values() for word in words)
    return sorted(
        shared, key=lambda sentence: -sum(spread[word] ** -0.5 for word in sorted(shared[sentence]))
    )


def _situation(step: Step, household: Household) -> str:
    at = step.created_at.astimezone(household.zone)
    role = "an adult" if step.person in household.adults else "a child"
    who = f"{step.person}, {role}," if step.person else "Someone unknown"
    verb = {"routine": "set a routine", "mcp": "asks through another assistant"}.get(step.origin, "asks")
    words = f': "{shorten(step.words, _WORDS_WIDTH)}"' if step.words and step.origin != "mcp" else "."
    return f"It is {at:%A} at {say_time(at)}. {who} {verb}{words}"


def _stopped(sentence: str) -> str:
    return sentence if sentence.rstrip("\"”’'").endswith((".", "!", "?", "…")) else f"{sentence}."
