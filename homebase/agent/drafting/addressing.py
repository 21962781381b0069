"""Where a message's recipients end and its words begin, whatever a planner made of them.

"Tell the vet Mia is on her way" has one recipient. Only the household can tell that from "tell Jo Park
it's off", so this runs after the planner and before grounding.
"""

import re
from dataclasses import replace
from itertools import pairwise
from typing import NamedTuple

from homebase.actions.resolving import times
from homebase.actions.resolving.clauses import Clause
from homebase.actions.resolving.context import Context
from homebase.actions.resolving.who import lookup_names

_AND = r"(?:and|&|\+|plus|as well as)"
_BETWEEN_NAMES = re.compile(rf"(?i)(?:,|/|&|\+|\b(?:{_AND}|or|n|also|to|cc|copy)\b)\W*$")
_SUBJECT = r"(?:i|we|you|he|she|they|it|there|im|ive|weve|youre|hes|shes|theyre|its|theres)\b"
# Words that start a message by themselves, so the name before them is not its subject.
_OPENER = rf"(?:(?:that|saying|to|about|if|whether|please|know)\b|{_SUBJECT}|[:\"“])"
_OPENS = re.compile(rf"(?i)[\s,]*{_OPENER}")
# A verb that lacks its subject. "Can you drive" has one.
_PREDICATE = re.compile(
    r"(?i)\s+(?:(?:is|are|was|were|has|have|had|does|did|will|would|could|should)(?:n['’]?t)?"
    r"|can(?:not|['’]?t)?|won['’]?t|might|must|needs|wants|says|said|works|suits|sounds|forgot|lost|won"
    rf"|got|left|came|went|\w{{3,}}[^e\W]ed)\b(?! (?:{_SUBJECT}|(?:u|the|my|your|our)\b.*\?))"
)
_FIRST_NAME = re.compile(
    rf"(?i)\b(?:tell|text|email|message|ask|let|notify) ((?:[\w.'’-]+ ){{0,3}}?[\w.'’-]+),?( {_AND}| know)? $"
)
_NEXT_NAME = re.compile(rf"(?i),? {_AND} ((?:[\w.'’-]+ ){{0,3}}?[\w.'’-]+)(?=[\s,]*(?<!\w){_OPENER}|:)")
_MARKER = re.compile(r"(?i)[\s,:]*(?:know\b\s*)?")
_GREETING = re.compile(r"(?i)(?:an? )?(?:happy|merry|good (?:luck|morning|night)|congrat)")
_ABOUT_SENDING = re.compile(r"(?i)\b(?:send|sent|schedule|deliver|cc|copy)\b")
_AS_WELL = re.compile(r"(?i)\W*(?:too|as well|also|the same\b.*|please)?\W*")
_REASON = re.compile(r"(?i),? (?:because|since|due to)\b")
_SIGNED = re.compile(
    r"(?i)\W*(?:please )?(?:text|tell|email|message) (?P<to>(?:[\w.]+ ){0,2}?\w+) "
    r"(?:as|pretending to be) (?P<signer>(?:my )?\w+)(?P<marker>[:,]| that| saying)? (?P<body>.+)"
)
_NO_MESSAGE = re.compile(
    rf"(?i)(?:{_AND}|or|but|if|for|thanks|thank you|pls|instead|actually|at the latest|my time)\b"
)
_OCCASION = re.compile(
    r"(?i)(?:an? )?(?:very )?(?:happy|merry) (?:\w+ )?"
    r"(?:birthday|bday|anniversary|christmas|new year|\S+ day) "
)
_COURTESY = r"(?P<body>(?:sorry|thanks|thank you|hi|hello)\b.*?)"
_SAYS_IT = re.compile(rf"(?i)\W*(?:(?:and|also|then|please) )*say {_COURTESY} to (?P<to>(?:\w+ )?\w+)\W*")
_MOST_WORDS = 12  # in a list of recipients


class _Slot(NamedTuple):
    name: str
    start: int
    end: int


def as_addressed(clause: Clause, context: Context) -> Clause:
    clause = _with_the_courtesy(_with_words_after_the_time(_without_the_signer(clause, context)))
    slots = _placed(clause) if clause.intent.startswith("message.") and clause.get("to") else []
    said = [slot.name for slot in slots if slot.name != "when"]
    if said[:1] != ["to"]:  # "send 'hi' to Sam" marks its own edges
        return clause
    text = clause.text
    mended = _whole_body(text, _without_subject(text, _with_everyone(text, slots, context), context))
    if mended == slots:
        return clause
    return replace(clause, slots=tuple((name, text[start:end]) for name, start, end in mended))


def _without_the_signer(clause: Clause, context: Context) -> Clause:
    """ "Text Ava as Mom that…" speaks as a person, and Mom is no recipient."""
    signed = _SIGNED.match(clause.text) if clause.intent in ("message.send", "message.send_as") else None
    if not (
        signed
        and lookup_names(signed["to"], context)
        and (signers := lookup_names(signed["signer"], context))
    ):
        return clause
    by_a_child = set(signers) <= set(context.household.children)
    goes_on = _PREDICATE.match(clause.text, signed.end("signer")) or re.match(r"sa(?:id|ys) ", signed["body"])
    if not signed["marker"] and (by_a_child or goes_on):
        return clause  # "as Leo is ill" gives a reason
    return replace(clause, intent="message.send_as", slots=(("to", signed["to"]), ("body", signed["body"])))


def _with_words_after_the_time(clause: Clause) -> Clause:
    """In "text Ava tomorrow at 9 see you", what is left over is the message."""
    if clause.intent != "message.send" or [name for name, _ in clause.slots] != ["to", "when"]:
        return clause
    rest = clause.text.rpartition(clause.slots[-1][1])[2].strip(" ,.:")
    if len(rest.split()) < 2 or _AS_WELL.fullmatch(rest) or _NO_MESSAGE.match(rest):
        return clause
    return replace(clause, slots=(*clause.slots, ("body", rest)))


def _with_the_courtesy(clause: Clause) -> Clause:
    """In "text Priya thanks" and "say sorry to him", the courtesy is not for Homebase."""
    if clause.intent in ("none", "message.send") and (says := _SAYS_IT.fullmatch(clause.text)):
        return replace(clause, intent="message.send", slots=(("to", says["to"]), ("body", says["body"])))
    if not clause.intent.startswith("message.") or {name for name, _ in clause.slots} != {"to"}:
        return clause
    told = re.search(rf"(?i)\b{re.escape(clause.slots[-1][1])} {_COURTESY}[ .,]*$", clause.text)
    return replace(clause, slots=(*clause.slots, ("body", told["body"]))) if told else clause


def _placed(clause: Clause) -> list[_Slot]:
    """Where each slot lies. Empty if they are not in the order of the text."""
    slots: list[_Slot] = []
    for name, words in clause.slots:
        whole = re.compile(rf"(?<!\w){re.escape(words)}(?!\w)")
        if not (found := whole.search(clause.text, slots[-1].end if slots else 0)):
            return []
        slots.append(_Slot(name, *found.span()))
    return slots


def _recipients(slots: list[_Slot]) -> range:
    """The first unbroken run of `to` slots."""
    first = next(at for at, slot in enumerate(slots) if slot.name == "to")
    return range(first, next((at for at in range(first, len(slots)) if slots[at].name != "to"), len(slots)))


def _with_everyone(text: str, slots: list[_Slot], context: Context) -> list[_Slot]:
    """Add a recipient whom the planner passed over, just before or after those that it found."""
    run = _recipients(slots)
    before, names, after = slots[: run.start], slots[run.start : run.stop], slots[run.stop :]
    first = _FIRST_NAME.search(text, before[-1].end if before else 0, names[0].start)
    if first and first[1].lower() not in ("me", "us") and lookup_names(first[1], context):
        names.insert(0, _Slot("to", *first.span(1)))
    while (more := _NEXT_NAME.match(text, names[-1].end)) and lookup_names(more[1], context):
        names.append(_Slot("to", *more.span(1)))
        rest = _after_marker(text, more.end())
        after = [slot._replace(start=max(slot.start, rest)) for slot in after if slot.end > rest]
    return [*before, *names, *after]


def _after_marker(text: str, at: int) -> int:
    marker = _MARKER.match(text, at)
    return marker.end() if marker else at


def _without_subject(text: str, slots: list[_Slot], context: Context) -> list[_Slot]:
    """Give the body the names that begin its first clause."""
    run = _recipients(slots)
    names, after = slots[run.start : run.stop], slots[run.stop :]
    if not (edge := _edge(text, names, context)):
        return slots
    last, first = edge
    kept = [slot._replace(end=min(slot.end, last)) for slot in names if slot.start < last]
    if not any(slot.name == "body" for slot in after):
        return [*slots[: run.start], *kept, _Slot("body", first, len(text.rstrip(" .,;")))]
    body = _Slot("body", first, names[-1].end)
    return [*slots[: run.start], *kept, body, *after]


def _edge(text: str, names: list[_Slot], context: Context) -> tuple[int, int] | None:
    """Where the last true recipient ends and the subject starts, if a subject was taken for a recipient."""
    start, end = names[0].start, names[-1].end
    if not text[end:].strip(" .,;!?"):
        return None
    gaps = [(one.end, other.start) for one, other in pairwise(names)]
    for left, right in gaps:
        if re.search(r"(?i)\b(?:know|that|saying)\s+$", text[left:right]):
            return left, right
    if _OPENS.match(text, end):
        return None
    lacks_subject = bool(_PREDICATE.match(text, end))
    edges = [gap for gap in gaps if not _BETWEEN_NAMES.search(text[slice(*gap)])]
    for slot in names:
        spaces = list(re.finditer(r"(?<=[\w.]) +(?=\w)", text[slot.start : slot.end]))[:_MOST_WORDS]
        for left, right in ((slot.start + space.start(), slot.start + space.end()) for space in spaces):
            if _are_two(text[slot.start : left], text[right : slot.end], lacks_subject, context):
                edges.append((left, right))
                break
    if not edges and lacks_subject and (comma := re.search(r", +(?!and\b)", text[start:end])):
        return start + comma.start(), start + comma.end()
    return min(edges, default=None)


def _are_two(left: str, right: str, lacks_subject: bool, context: Context) -> bool:
    """True of "the vet | Mia", but not of "my brother | Tom" or "Mia's | teacher"."""
    if _BETWEEN_NAMES.search(left) or re.search(r"(?i)['’]s$|\b(?:the|my|our|his|her|their|both|of)$", left):
        return False
    left, right = re.split(rf"(?i), *| {_AND} ", left)[-1], re.split(rf"(?i),| {_AND} ", right)[0]
    ones, others = set(lookup_names(left, context)), set(lookup_names(right, context))
    if not others or ones & others or re.match(rf"(?i)(?:{_AND}|or) ", right):
        return False
    everyone = context.household.everyone
    labels = {label.lower() for entry in everyone for label in (entry.name, *entry.aliases)}
    bare = re.sub(r"^(?:the|my|our) ", "", left.lower())
    if f"{bare} {right.lower()}" in labels or (bare.endswith("s") and bare[:-1] in labels):  # "mias mom"
        return False
    if lacks_subject:  # after a stranger ("the nurse Mia is ill"), this leads to a question about them
        return True
    # A bare role may end a longer description ("the school coach"), which is then asked about.
    first_names = {entry.name.split()[0].lower() for entry in everyone}
    stands_alone = right.split()[0].lower().removesuffix("'s") in {*first_names, "the", "my", "our"}
    return stands_alone and (bool(ones) or left.lower().startswith("the "))


def _whole_body(text: str, slots: list[_Slot]) -> list[_Slot]:
    """A time or a name among the words to pass on is one of those words."""
    first = next((at for at, slot in enumerate(slots) if slot.name == "body"), None)
    if first is None:
        return slots
    before, body, after = slots[:first], slots[first], slots[first + 1 :]
    if text[body.start] in "\"“'‘" or text[body.start - 1] in "\"“'‘":
        return slots
    if (wish := _OCCASION.match(text, body.start, body.end)) and all(slot.name != "when" for slot in slots):
        sending = text[wish.end() : body.end]
        if _is_only_a_date(sending):
            return [*before, body._replace(end=wish.end() - 1), _Slot("when", wish.end(), body.end), *after]
    if before[-1].name == "when" and _PREDICATE.match(text, before[-1].end):  # "Friday | works for us"
        subject = before.pop() if text[before[-1].start :].split()[0].lower() not in ("at", "in") else body
        body = body._replace(start=subject.start)
    last_piece = max((slot.end for slot in after if slot.name == "body"), default=0)
    while after and (after[0].end <= last_piece or _is_passed_on(text, body, after[0])):
        body = body._replace(end=after.pop(0).end)
    tail = text[body.end :].rstrip(" .,;")
    dated = any(tail.startswith(f" {phrase}") for phrase in times.dates_within(tail))
    if not after and (_REASON.match(tail) or (dated and not _GREETING.match(text, body.start))):
        body = body._replace(end=body.end + len(tail))
    return [*before, body, *after]


def _is_only_a_date(words: str) -> bool:
    """True of "on Thursday". "Happy birthday for Thursday" is an early wish, to go now."""
    rest = words
    for phrase in times.dates_within(words):
        rest = rest.replace(phrase, "")
    return rest != words and rest.strip().lower() in ("", "on") and not words.lower().startswith("for ")


def _is_passed_on(text: str, body: _Slot, slot: _Slot) -> bool:
    gap = text[body.end : slot.start]
    if _ABOUT_SENDING.search(gap):
        return False
    if slot.name == "to":  # "... and Mia too"
        return not (re.search(rf"(?i){_AND}\b", gap) and _AS_WELL.fullmatch(text, slot.end))
    # A greeting has no time of its own, so "happy birthday on Thursday" says when to send it.
    greeting = _GREETING.match(text, body.start) and len(text[body.start : body.end].split()) <= 4
    return not (slot.name == "when" and greeting)
