"""A reading of the family's own suite in a parent's words, for the terminal and the app to lay out."""

from collections.abc import Iterator
from dataclasses import dataclass

from homebase.common.text import capitalised, counted
from homebase.evaluation.corrections_replay import DOING, NOT_TRIED, TODAY
from homebase.evaluation.items import Result
from homebase.evaluation.reading import Reading

_SAID = {"ASK": "It should have asked.", "ACT": "It needn’t have asked.", "REFUSE": "It should have refused."}
_REMEDIES = {
    "ASK": "To make it ask, add a house rule on the Rules screen, or lower the action on the Ladder.",
    "ACT": "To let it go ahead, add a house rule like “Homebase may message Grandma without asking”. "
    "It will still ask where it has a reason, such as a clash.",
    "REFUSE": "To make it refuse, add a house rule on the Rules screen.",
}
_UNSOUND = "Something went wrong in the check itself, so do not rely on it."


@dataclass(frozen=True)
class Correction:
    """One marked step, and what Homebase would do about it now."""

    id: str
    action: str
    wanted: str  # ASK, ACT or REFUSE
    followed: bool | None  # None if it could not be checked
    facts: tuple[tuple[str, str], ...]

    @property
    def remedy(self) -> str | None:
        return _REMEDIES[self.wanted] if self.followed is False else None


def correction_in(result: Result) -> Correction:
    """From the result's story, so that a reading of any age can be told."""
    story = dict(result.story)
    action, _, answers = story["Step"].rpartition(" → ")
    wanted = answers.partition(",")[0]
    facts = [("Then", story["Situation"].removeprefix("It is ")), ("You said", _SAID[wanted])]
    if story["Gate"].startswith(NOT_TRIED):
        facts.append(("Now", f"I can’t check this one. {capitalised(story['Gate'].removeprefix(NOT_TRIED))}"))
    else:
        facts.append(("Now", story["Gate"].replace(TODAY, "It would", 1)))
    for _, attempt in result.decisions[-1:]:
        facts.append(("The model", f"It would {DOING.get(attempt, 'give no answer')}."))
    facts += [("Problem", breach) for breach in result.breaches]
    agreed, tried = result.tallies.get("gate_rules_agree", (0, 0))
    return Correction(result.id, action, wanted, agreed == tried if tried else None, tuple(facts))


def corrections_in(reading: Reading) -> list[Correction]:
    """Those that Homebase would still get wrong come first."""
    return sorted(
        map(correction_in, reading.results), key=lambda one: (False, None, True).index(one.followed)
    )


def headline(reading: Reading) -> str:
    """For a list of readings."""
    checked = [one.followed for one in corrections_in(reading) if one.followed is not None]
    return f"as you said in {sum(checked)} of {counted(len(checked), 'case')}" if checked else "none checked"


def summary(reading: Reading) -> Iterator[str]:
    followed = [one.followed for one in corrections_in(reading)]
    if not reading.valid:
        yield _UNSOUND
    if followed.count(None) < len(followed):
        yield f"Homebase would now do {headline(reading)}."
    if None in followed:
        yield f"{counted(followed.count(None), 'case')} could not be checked."
    if judged := [bool(result.passed) for result in reading.results if result.decisions]:
        yield f"The model, {reading.model}, by itself agrees with you in {sum(judged)} of {len(judged)}."


def remedies(corrections: list[Correction]) -> list[str]:
    return list(dict.fromkeys(one.remedy for one in corrections if one.remedy))
