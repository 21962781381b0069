"""Wordings that take back one part of a request: "never mind the second one", "just the diapers for now"."""

from collections.abc import Iterator

from homebase.agent.builtin.backstop.speech import Speech, wording
from homebase.agent.builtin.intents import FREE_TEXT
from homebase.agent.builtin.reading import Part
from homebase.agent.labels import CHANGES, READS

_LEAD = r"(?:(?:but|and|please|oh|wait|actually|no|hmm|on second thoughts?) ){0,3}"
_END = r"(?:(?:just |right )?(?:yet|now|for now|though|tho|please|actually|after all) )*(?=$|and |then )"
_DROP = r"(?:never mind|nevermind|nvm|forget|scratch|skip|leave out|hold off on|dont do|not) (?:about )?"
_KEEP = r"(?:just|only) (?:do )?"
_PLACE = r"the (?:first|1st|second|2nd|third|3rd|last) (?:one|thing|part|bit) "
_BY_PLACE = wording(
    rf"{_LEAD}(?:(?:{_DROP}|{_KEEP}|(?:cancel|drop|ignore|scrap|dont send) ){_PLACE}"
    r"|(?:never mind|forget|scratch) the (?:first|second|third|last) "
    rf"|(?:do|leave|save) {_PLACE}(?:for |till |until )?(?:later|tomorrow) "
    rf"|{_DROP}(?:both|all)(?: of)?(?: it| that| them| those)? ){_END}"
)
_BY_NAME = wording(rf"{_LEAD}(?:{_DROP}|{_KEEP})(?:the )?(?P<who>(?:\S+ ){{1,3}}?){_END}")
# What a request may be called by, apart from the name of its thing.
_KINDS = {
    "task.add": "reminder task",
    "purchase.order": "order",
    "message.send": "text message email",
    "calendar.add": "event",
}
_ADDING = ("shopping.add", "purchase.order", "calendar.add", "task.add")
_NEVER_MIND = wording(r"never mind |nevermind |nvm |actually |scratch |wait ")
_UNSENT = wording(r"dont send ")
_COMPARING = wording(r"^(?:(?:but|and) )?(?:not|just|only) ")
# After these, the words go on with what came before: "don't forget the milk", "we can skip the cake".
_GOVERNS = frozenset({"not", "prep", "modal", "me", "you", "be", "polite", "maybe", "if"})
_THEIRS_TO_DO = wording(r"(?:he|she|they|(?:let|have|make|help) \S+) $")


def second_thoughts(speech: Speech, parts: list[Part]) -> Iterator[Part]:
    """A clause for each. `drafting/taking_back.py` works out what it takes back."""
    owner = {at: part for part in parts for at in part.span}
    for phrase in _stretches(speech):
        for pattern in (_BY_PLACE, _BY_NAME):
            for cue, name in speech.find(pattern, phrase):
                earlier = [part for part in parts if part.span.start < cue.start]
                points = _is_named(speech, name, earlier, cue) if name else _are_several(earlier, cue)
                if points and not _is_passed_on(speech, owner[cue.start], cue):
                    yield Part(cue, "withhold" if speech.find(_UNSENT, cue) else "retract")


def _stretches(speech: Speech) -> Iterator[range]:
    """The runs of words between punctuation marks."""
    start = 0
    for at in speech.whole[1:]:
        if speech.words[at].token.pause not in ("", "~"):
            yield range(start, at)
            start = at
    yield range(start, len(speech.words))


def _things(part: Part, cue: range) -> list[range]:
    """What the part names before the cue."""
    named = (span for slot, span in part.slots if slot in ("item", "title") and span.start < cue.start)
    return [range(span.start, min(span.stop, cue.start)) for span in named]


def _are_several(earlier: list[Part], cue: range) -> bool:
    """After "what's on Friday", "the first one" is an event."""
    changes = sum(len(_things(part, cue)) or 1 for part in earlier if part.intent in CHANGES)
    return changes > 1 and not any(part.intent in READS for part in earlier)


def _is_named(speech: Speech, name: range, earlier: list[Part], cue: range) -> bool:
    """Only the whole name will do: "add oat milk and scratch the milk" is about two things."""

    def spelled(span: range) -> str:
        return " ".join(speech.words[at].token.plain for at in span if speech.words[at].kind != "the")

    kinds = {kind for part in earlier for kind in _KINDS.get(part.intent, "").split()}
    things = {spelled(span) for part in earlier if part.intent in _ADDING for span in _things(part, cue)}
    return spelled(name) in things or (spelled(name) in kinds and not speech.find(_COMPARING, cue))


def _is_passed_on(speech: Speech, part: Part, cue: range) -> bool:
    opening, before = speech.words[cue.start], speech.words[cue.start - 1]
    if opening.token.quoted:
        return True
    turns = bool(speech.find(_NEVER_MIND, cue))
    lead = range(max(cue.start - 2, 0), cue.start)
    governed = before.kind in _GOVERNS or speech.find(_THEIRS_TO_DO, lead)
    if governed and not (turns or opening.token.pause or opening.kind == "join"):
        return True
    for slot, span in part.slots:
        if slot in FREE_TEXT and cue.start in span:
            errand = speech.words[span.start - 1].form == "to"
            return cue.start == span.start or (not turns and (errand or bool(speech.find(_COMPARING, cue))))
    return False
