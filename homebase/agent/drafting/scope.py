"""Which of several requests a "check with Sam first" or a "never mind" is about.

It is about those that it names, or else the nearest. Where the words allow two readings, it covers both.
"""

import re
from dataclasses import dataclass, field
from typing import TypeVar

from homebase.actions.resolving.clauses import Clause
from homebase.actions.resolving.conversation import Draft
from homebase.catalogue import ACTION_FOR
from homebase.common.matching import keywords
from homebase.common.text import fold

_T = TypeVar("_T")
_OPENS_CONDITION = re.compile(
    r"\W*(?:(?:and|also|oh|then|but|only)\W+)*(?:if|once|when|after|provided|as long as|assuming)\b"
)
_STARTS_AFRESH = re.compile(r"\W*(?:and|also|oh|plus|then)\b")
_LEADS_ON = re.compile(r"\b(before( you| we| i)?|then|and if \w+ (says?|agrees?|is)\b.*)\W*$")
_ALL_OF_IT = re.compile(
    r"\b(?:(?:any|all|either|both|each) (?:of )?(?:it|that|this|those|these|them|three)"
    r"|those|these|everything|anything|the lot|(?:on|for|about|do|doing|to|okays?|approves?) (?:both"
    r"|either)|(?:forget|mind|scratch|skip|send|order|add) (?:both|either|all))\b"
)
_PLACES = {"first": 0, "1st": 0, "second": 1, "2nd": 1, "third": 2, "3rd": 2, "last": -1}
_PLACE = re.compile(
    rf"\bthe ({'|'.join(_PLACES)}) (?:one|thing|part|bit|text|message|email)\b"
    r"|\b(?:mind|forget|scratch) the (first|second|third|last)\W*$"  # elsewhere, "the first" is a date
)
_OBJECT = re.compile(r"\b(?:before|about|on|for|with the)\b(.*)")
_SUBJECTS = ("title", "event", "item", "old", "path", "key", "topic")
_VERBS = {
    "message": "text tell send message email mail know reply write ask notify",
    "calendar.add": "add put book schedule calendar",
    "calendar.move": "move reschedule push change",
    "calendar.cancel": "cancel",
    "shopping": "add put remove take list",
    "purchase": "order buy get purchase",
    "task": "add remind mark tick check",
    "file": "save write delete archive",
    "config": "change set",
    "pantry": "change update",
}


def for_intent(table: dict[str, str], intent: str) -> str:
    return table.get(intent) or table.get(intent.partition(".")[0], "")


def roots(text: str) -> set[str]:
    return {re.sub(r"(.)\1?ing$", r"\1", word) for word in keywords(text)}


def verbs_of(draft: Draft) -> set[str]:
    return roots(for_intent(_VERBS, draft.intent))


def ends_sentence(clause: Clause) -> bool:
    return bool(re.search(r"[.!?;]\s*$", clause.text))


def named_in(
    text: str, drafts: list[Draft], slots: tuple[str, ...] = (*_SUBJECTS, "to", "body")
) -> list[Draft]:
    """The drafts whose thing `text` names, as "forget the milk" does."""
    said = roots(text)
    return [draft for draft in drafts if any(said & roots(draft.get(slot) or "") for slot in slots)]


def place_in(text: str) -> int | None:
    """The index that "the second one" stands for."""
    return _PLACES[found[1] or found[2]] if (found := _PLACE.search(fold(text))) else None


def at_place(text: str, among: list[_T]) -> list[_T]:
    place = place_in(text)
    return [] if place is None else among[place:][:1]


def direction(clauses: list[Clause], position: int) -> tuple[bool, bool]:
    """Whether the deferral at `position` governs what came before, and whether what follows."""
    following = next((clause for clause in clauses[position + 1 :] if clause.intent in ACTION_FOR), None)
    if following is None or not any(clause.intent in ACTION_FOR for clause in clauses[:position]):
        return following is None, following is not None
    text, after = fold(clauses[position].text), fold(following.text)
    if ends_sentence(clauses[position]):
        return True, False
    fresh = bool(_STARTS_AFRESH.match(text)) or ends_sentence(clauses[position - 1])
    if _LEADS_ON.search(text) or after.startswith("before"):
        return text.startswith("but"), True
    if fresh and (_OPENS_CONDITION.match(text) or re.match(r"\W*(and )?(then|if)\b", after)):
        return False, True
    if _STARTS_AFRESH.match(after) or not (fresh or _OPENS_CONDITION.match(text)):
        return True, False
    # "Add milk, if Sam agrees order tea": only a comma on one side alone says where it belongs.
    apart, closed = (clause.text.endswith(",") for clause in clauses[position - 1 : position + 1])
    return closed or not apart, apart or not closed


@dataclass
class Said:
    """The drafts of the latest clause and of the latest sentence that had any."""

    clause: list[Draft] = field(default_factory=list)
    sentence: list[Draft] = field(default_factory=list)
    sentence_ended: bool = False

    def add(self, drafts: list[Draft], *, continuing: bool = False) -> None:
        together = continuing or all(map(_only_reports, drafts))
        self.clause = [*(self.clause if together else ()), *drafts]
        self.sentence = [*(() if self.sentence_ended else self.sentence), *drafts]

    def governed_by(self, rider: Clause, drafts: list[Draft]) -> list[Draft]:
        """Those of `drafts` that a rider which follows them is about."""
        text = fold(rider.text)
        for who in rider.every("who"):
            text = text.rpartition(fold(who))[2] if _OBJECT.search(text.rpartition(fold(who))[2]) else text
        if _ALL_OF_IT.search(fold(rider.text)):
            return list(drafts)
        if placed := at_place(rider.text, drafts):
            return placed
        if about := _OBJECT.search(text):
            by_verb = [draft for draft in drafts if verbs_of(draft) & roots(about[1]) - {"ask", "check"}]
            if named := named_in(about[1], drafts, _SUBJECTS) or by_verb:
                return named
        near = self.sentence if self.sentence_ended else self.clause
        return [draft for draft in drafts if any(draft is one for one in near)] or drafts[-1:]


def _only_reports(draft: Draft) -> bool:
    """ "Move it to 4 and tell Sam" is one plan: the message has nothing of its own to say."""
    words = fold(draft.get("body") or draft.get("topic") or "it")
    return draft.intent == "message.send" and bool(re.match(r"(that )?(it|its)\b", words))
