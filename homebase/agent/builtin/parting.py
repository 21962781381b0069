"""Parting two requests that the outline left joined, so that the second is neither lost nor swallowed."""

from collections.abc import Callable
from dataclasses import replace

from homebase.agent.builtin.backstop.speech import PERSON, Speech, wording
from homebase.agent.builtin.errands import as_task
from homebase.agent.builtin.intents import MESSAGES
from homebase.agent.builtin.lexicon import Word
from homebase.agent.builtin.reading import Part, Reading
from homebase.agent.labels import CHANGES, MOODS, READS

_TELLS = wording(
    rf"^(?:(?:tell|text|email|message|ask|let|invite|thank) |apologi[sz]e to |say \S+ to ){PERSON}"
)
_UNABLE = wording(rf"^{PERSON}(?:cant|cannot|wont) (?:\S+ ){{1,4}}?so (?=\S)")
_NEEDS = wording(rf"^{PERSON}needs? (?=(?:new|an?|some|more) \S)")
# A verb with an object of its own: "water the plants" is no item, as "water" and "ring binder" are.
_COMMANDS = wording(
    r"^\S+ (?:(?:on|off|up|out|down) )?(?:the|an?|my|our) (?=\S)", rf"^(?:call|phone) {PERSON}"
)
_ANSWER = r"(?:yes|no|ok) (?:please |thanks )?"
_TWO_ANSWERS = wording(rf"^{_ANSWER}(?:and |but )?(?P<who>{PERSON}){_ANSWER}$")
# "Mia is ill and" cannot go on with a bare verb, as "I'll go and" or "is going to stay and" can.
_STATES_THEN = wording(
    r"^(?:(?!(?:to|will|ill|can|should|please|gonna|and|\S+ing) )\S+ ){1,3}(?:is|are|has) "
    r"(?:(?!(?:to|gonna|and|so|please) )\S+ ){1,4}"
    r"(?=and (?:cancel|move|reschedule|order) (?!it |them |.*\byour? ))"
)
_IF_SO = wording(r"(?:and )?if (?:so|not|yes|(?:we|it|there) (?:do|dont|is|isnt|are|arent)) (?=\S)")
_ABOUT_THE_SAME = frozenset({"it", "them", "calendar", "list", "shoplist", "tasklist", "reminder", "file"})


def parted(reading: Reading, part: Part, understand: Callable[[range], Part]) -> list[Part]:
    """ "Add ham and take off limes" is two changes, however well it reads as one."""
    if part.intent in ("withhold", "task.add") and (halves := _after_the_reason(reading, part, understand)):
        return halves
    if part.intent in MESSAGES and (halves := _after_the_message(reading, part, understand)):
        return halves
    if part.intent not in CHANGES or part.intent == "shopping.swap" or not part.slots:
        return [part]
    for at in part.span[2:-1]:
        word = reading.words[at]
        start = at + (word.kind == "join")
        if not (word.kind == "join" or word.token.pause == ",") or at <= part.slots[0][1].start:
            continue
        two_changes = _lies_between_slots(reading, part, at, start)
        if not (two_changes or _starts_a_request(reading, part, at, start)):
            continue
        first, second = understand(range(part.span.start, at)), understand(range(at, part.span.stop))
        if not (first.intent in CHANGES and first.slots):
            continue
        if two_changes and first.intent != second.intent and _is_plain(first) and _is_plain(second):
            return [first, *parted(reading, second, understand)]
        if _starts_a_request(reading, part, at, start) and second.intent not in MOODS:
            return [first, *parted(reading, _as_request(reading, second, start), understand)]
    return [part]


def _after_the_reason(reading: Reading, part: Part, understand: Callable[[range], Part]) -> list[Part]:
    """ "Mia can't do it so have Leo feed the dog" withholds nothing."""
    for reason, _ in Speech(reading.words).find(_UNABLE, part.span):
        if _is_plain(request := understand(range(reason.stop, part.span.stop))):
            return [Part(reason, "remark"), request]
    return []


def _after_the_message(reading: Reading, part: Part, understand: Callable[[range], Part]) -> list[Part]:
    """The end of "text Tom yes and Priya no" is not for Tom to read."""
    if not part.slots or part.slots[-1][0] != "body":
        return []
    *before, (_, body) = part.slots
    speech = Speech(reading.words)

    def up_to(cut: int) -> Part:
        said = ("body", range(body.start, cut))
        return replace(part, span=range(part.span.start, cut), slots=(*before, said))

    if reading.words[body.start].token.quoted or reading.words[body.start].verb:
        return []
    for _, who in speech.find(_TWO_ANSWERS, body):
        cut = who.start - (reading.words[who.start - 1].kind == "join")
        slots = (("to", who), ("body", range(who.stop, body.stop)))
        return [up_to(cut), replace(part, span=range(cut, part.span.stop), slots=slots)]
    for news, _ in speech.find(_STATES_THEN, body):
        if _is_plain(request := understand(range(news.stop, part.span.stop))):
            return [up_to(news.stop), request]
    return []


def with_what_depends_on_a_look(
    speech: Speech, parts: list[Part], understand: Callable[[range], Part]
) -> list[Part]:
    """ "Check if we have tea and if not order some" looks, then puts the order to the asker."""
    for cue, _ in speech.find(_IF_SO, speech.whole):
        touched = [part for part in parts if part.span.start <= cue.stop and cue.start < part.span.stop]
        start, stop = touched[0].span.start, touched[-1].span.stop
        if start == cue.start or any(_is_plain(part) for part in touched):
            continue
        look, change = understand(range(start, cue.start)), understand(range(cue.stop, stop))
        if look.intent in READS and change.intent in CHANGES:
            halves = [look, replace(change, span=range(cue.start, stop), sure=False)]
            others = [part for part in parts if part not in touched]
            return sorted([*others, *halves], key=lambda part: part.span.start)
    return parts


def _is_plain(half: Part) -> bool:
    return half.intent in CHANGES and half.sure and bool(half.slots)


def _lies_between_slots(reading: Reading, part: Part, join: int, verb: int) -> bool:
    free = not (part.slot_at(join) or part.slot_at(verb))
    return bool(reading.words[verb].verb) and free and verb < part.slots[-1][1].start


def _starts_a_request(reading: Reading, part: Part, join: int, start: int) -> bool:
    """Whether the words from `start` ask for something else, whatever the models made of them."""
    opening, slot = reading.words[start], part.slot_at(start)
    joined = join == start or reading.words[join].form in ("and", "then")
    dated = any(name == "when" and span.stop == join for name, span in part.slots)
    # A message or a task may itself hold two errands. An event's title ends at its date.
    names_it = slot in (None, "item", "event") or (dated and part.intent.startswith("calendar."))
    if not (joined and names_it) or opening.token.quoted or part.intent in MESSAGES:
        return False
    rest = Speech(reading.within(range(start, part.span.stop)))
    if rest.find(_TELLS, rest.whole) or (slot == "item" and rest.find(_NEEDS, rest.whole)):
        return True
    unread = all(part.slot_at(at) is None for at in range(start, part.span.stop))
    swallowed = slot is not None or opening.verb == "v.chore"
    same = any(word.kind in _ABOUT_THE_SAME for word in rest.words)
    commands = _is_imperative(opening) and bool(rest.find(_COMMANDS, rest.whole))
    # In "we need soap, buy the big one", what comes before the comma only leads up to the command.
    follows_one = join < start or _is_imperative(reading.words[part.span.start])
    return commands and follows_one and (unread or swallowed) and not same


def _is_imperative(word: Word) -> bool:
    return word.verb not in (None, "v.want")


def _as_request(reading: Reading, half: Part, start: int) -> Part:
    """What is no request that Homebase knows is still answered, as one that it cannot help with."""
    speech = Speech(reading.words)
    said = range(start, half.span.stop)
    if reading.words[start].verb == "v.chore":  # "and feed the dog" does not say that he has been fed
        return replace(as_task(reading, half.span, start), sure=False)
    if needs := speech.find(_NEEDS, said):
        item = range(needs[0].span.stop, said.stop)
        return Part(half.span, "shopping.add", (("item", item),), sure=False)
    if "." not in half.intent or (half.intent in MESSAGES and not speech.find(_TELLS, said)):
        return Part(half.span, "none")
    return half if half.slots or half.intent not in CHANGES else replace(half, sure=False)
