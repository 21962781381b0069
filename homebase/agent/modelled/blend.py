"""Two planners, one reading: which words go to the model, and how far it is believed."""

from collections.abc import Callable, Collection, Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import groupby

from homebase.actions.resolving.clauses import Clause, Vocabulary, stretches
from homebase.agent.builtin import BuiltinPlanner
from homebase.agent.labels import ACTIONS, CHANGES, MOODS
from homebase.catalogue import CATALOGUE
from homebase.common.matching import keywords

LONGEST = 600  # characters; a small model loses its way in more, and slowly
# A change can be confirmed with the person first. "Undo", "forget that" and "make it 4" act at once.
_ON_THE_MODELS_WORD = (ACTIONS.keys() - {"goal"}) | {*MOODS, "none", "remark", "help", "why", "approvals"}
_SMALL_TALK = ("hello", "thanks", "yes", "no")

# The model's clauses for some words, given likely places to cut them; None if it has nothing to offer.
Ask = Callable[[str, Collection[int]], list[Clause] | None]


@dataclass
class Blend:
    """One request. `own` is the built-in planner's reading, which stands wherever the model fails."""

    builtin: BuiltinPlanner
    ask: Ask
    text: str
    vocabulary: Vocabulary
    own: list[Clause]

    @cached_property
    def _places(self) -> list[range]:
        """Where each of the built-in planner's clauses lies in the text."""
        return stretches(self.text, self.own)

    def model_first(self) -> list[Clause]:
        if self._holds_back() or len(self.text) > LONGEST:
            return self.builtin_first()
        theirs = self.ask(self.text, [place.start for place in self._places])
        # A lost model says "no" or "hello", which must not drown a request that the built-in planner read.
        if theirs is None or all(clause.intent in _SMALL_TALK for clause in theirs):
            return self.own
        guarded = [
            place
            for place, clause, doubted in zip(self._places, self.own, self._doubted(), strict=True)
            if doubted or (_leaves(clause, "draft") and any(_leaves(one, "sent") for one in theirs))
        ]
        weighed = []
        for clause, place in zip(theirs, stretches(self.text, theirs), strict=True):
            in_doubt = any(_overlap(place, other) for other in guarded) or self._disputes(clause, place)
            weighed.append(replace(clause, sure=not in_doubt))
        return self._checked(weighed)

    def _disputes(self, clause: Clause, place: range) -> bool:
        """Whether it is a change, in words that the built-in planner is sure ask for something else."""
        beside = zip(self.own, self._places, strict=True)
        sure = [one for one, other in beside if one.sure and one.intent in ACTIONS and _overlap(place, other)]
        alike = any(_agree([one], [clause]) and one.get("body") == clause.get("body") for one in sure)
        return clause.intent in CHANGES and bool(sure) and not alike

    def builtin_first(self, understood: Callable[[Clause], bool] = lambda clause: False) -> list[Clause]:
        """`understood` says whether plain code will make sense of a clause that was read as `none`."""
        unsettled = [not one.sure or (one.intent == "none" and not understood(one)) for one in self.own]
        if not any(unsettled):
            return self.own
        # The backstop's doubt is about whether the person means it, which no second reading can settle.
        is_open = [gap and not doubted for gap, doubted in zip(unsettled, self._doubted(), strict=True)]
        blended = list(self._filled(is_open))
        if blended == self.own:
            return self.own
        if not any(clause.intent in ACTIONS for clause in blended):
            # Alone, a refusal is about the turn before, and would call off something that was wanted.
            blended = [Clause("remark", one.text) if self._is_new_hold(one) else one for one in blended]
        return self._checked(blended)

    def _filled(self, is_open: list[bool]) -> Iterator[Clause]:
        places = self._places
        for opened, group in groupby(range(len(self.own)), is_open.__getitem__):
            run = list(group)
            mine, start = [self.own[at] for at in run], places[run[0]].start
            words, hints = self.text[start : places[run[-1]].stop], [places[at].start - start for at in run]
            # Other clauses would shift what a "never mind" or an "if Sam agrees" is about.
            may_differ = not self._holds_back()
            worth_asking = opened and len(words) <= LONGEST and (may_differ or _actions(mine))
            theirs = self.ask(words, hints) if worth_asking else None
            if theirs and _agree(mine, theirs):
                yield from (replace(clause, sure=True) for clause in mine)
            elif theirs and may_differ and all(clause.intent in _ON_THE_MODELS_WORD for clause in theirs):
                yield from (replace(clause, sure=False) for clause in theirs)
            else:
                yield from mine

    def _holds_back(self) -> bool:
        return any(clause.intent in MOODS for clause in self.own)

    def _is_new_hold(self, clause: Clause) -> bool:
        return clause.intent in MOODS and clause not in self.own

    def _doubted(self) -> list[bool]:
        """For each built-in clause, whether the backstop finds a reason to ask before acting on it."""
        if all(clause.sure for clause in self.own):
            return [False] * len(self.own)
        again = self._checked([replace(clause, sure=True) for clause in self.own])
        return [not clause.sure and replace(clause, sure=True) not in again for clause in self.own]

    def _checked(self, clauses: list[Clause]) -> list[Clause]:
        return self.builtin.held_back(self.text, self.vocabulary, clauses) or self.own


def _actions(clauses: list[Clause]) -> list[Clause]:
    return [clause for clause in clauses if clause.intent not in ("none", "remark")]


def _agree(mine: list[Clause], theirs: list[Clause]) -> bool:
    """The same acts, each about the same thing."""
    mine, theirs = _actions(mine), _actions(theirs)
    return len(mine) == len(theirs) and all(
        one.intent == other.intent and (_subject(one) & _subject(other) or _subject(one) == _subject(other))
        for one, other in zip(mine, theirs, strict=True)
    )


def _subject(clause: Clause) -> set[str]:
    return {word for slot in CHANGES.get(clause.intent, ())[:1] for word in keywords(clause.get(slot) or "")}


def _leaves(clause: Clause, state: str) -> bool:
    """Whether the clause's action leaves a message in that state."""
    return clause.intent in CATALOGUE and CATALOGUE[clause.intent].effect.sets.get("state") == state


def _overlap(one: range, other: range) -> bool:
    return one.start < other.stop and other.start < one.stop
