"""Things to buy or do that are worded around a person: "get Mia new cleats", "Leo has to read tonight"."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import takewhile

from homebase.agent.builtin.backstop.speech import PERSON, Speech, wording
from homebase.agent.builtin.features import gist, is_about_home
from homebase.agent.builtin.intents import MESSAGES
from homebase.agent.builtin.lexicon import Word, kinds_in
from homebase.agent.builtin.reading import Part, Reading

_LEAD = r"^(?:(?:and|also|oh|so|then|please|(?:can|could|would) (?:you|we)|(?:i |we )?(?:need|have) to) )*"
_GETTING = wording(rf"{_LEAD}(?P<verb>(?:buy|order|reorder|get|grab|pick) )(?=\S)")
_FOR_WHOM = wording(r"^(?:@\S+s (?=@))?(?:(?:the|my|our) )?(?:@\S+ |\S+ )(?:and @\S+ (?=an? |some |new ))?")
_AND_FOR = wording(rf"(?<=and ){PERSON}(?=an? |some |new )")
_DUTY = wording(
    r"^(?:(?:and|also|oh|so) )*(?P<who>(?:i|we|@\S+) )(?:still |really |also )?"
    r"(?:(?:needs?|has|have|got) to|gotta|must) (?=\S)"
)
_WORN_OUT = wording(r"^(?:i|we|@\S+) needs? (?:a )?new (?=(?:\S+ ){1,2}$)")
_REPLACING = wording(r"(?<!to )(?:get|buy|order) (?:him |her |them )?(?:a new one|new ones|another one) $")
_BEFORE_GOODS = frozenset({"a", "an", "some", "new", "more", "another"})
_NOT_SOLD = frozenset({"ride", "lift", "help", "sleep", "rest", "time", "break", "job", "spot", "answer"})
# Goods that are named after a relative.
_STYLES = wording(r"^@?(?:(?:mom|mum|dad) (?:jeans|shorts|hats?|caps?|jokes?)|granny (?:smiths?|squares?)) ")
_NOT_GOODS = frozenset({"meeting", "event", "road", "travel", "kin"})
_PHRASAL = frozenset({"off", "up"})  # "call off" cancels


def as_errand(reading: Reading, part: Part) -> Part:
    speech = Speech(reading.within(part.span))
    forms = {word.form for word in speech.words}
    named_a_task = any({"v.remind", "reminder", "tasklist"} & set(word.kinds) for word in speech.words)
    if part.intent == "task.add" and not named_a_task and speech.find(_REPLACING, speech.whole):
        return Part(part.span, "shopping.add")  # "Leo ripped his coat, get a new one": it asks what
    # "Get Mia new cleats" looks like "get Mia's OK". The backstop cuts out any real condition.
    no_consent = part.intent == "defer" and "new" in forms
    about_goods = (
        no_consent
        or _is_untitled(part)
        or part.intent in (*MESSAGES, "none", "purchase.order", "shopping.add")
    )
    if about_goods and any(word.verb in ("v.buy", "v.get") for word in speech.words):
        part = _for_someone(reading, speech, part)
    if (
        part.intent == "none"
        and is_about_home(speech.words)
        and (needed := speech.find(_WORN_OUT, speech.whole))
    ):
        return Part(part.span, "shopping.add", (("item", part.span[needed[0].span.stop :]),), sure=False)
    misplaced = part.intent in ("none", "calendar.move", "calendar.cancel")
    misplaced |= part.intent == "task.done" and "still" not in forms
    if (misplaced or not part.sure) and forms & {"to", "gotta", "must"}:
        return _duty(reading, speech, part)
    return part


def _for_someone(reading: Reading, speech: Speech, part: Part) -> Part:
    """Whom a thing is for is no part of its name, and to get someone something tells them nothing."""
    opening = speech.find(_GETTING, speech.whole)
    if not opening or not (whom := _beneficiary(speech, opening[0].span.stop)):
        return part
    verb, rest = (
        speech.words[opening[0].who.start],
        speech.words[whom.stop : speech.phrase_at(whom.stop).stop],
    )
    if any("mail" in word.kinds or word.verb in ("v.tell", "v.say") for word in rest):
        return part
    if verb.form == "pick" and rest[0].form == "up" and len(rest) > 1:
        whom, rest = range(whom.start, whom.stop + 1), rest[1:]
    buying = verb.verb == "v.buy"
    if not _are_goods(rest, buying=buying) or (_owns(speech.words[whom[-1]]) and not buying):
        asks_them = rest[0].form == "to" and any(word.verb for word in rest[1:2])  # "get Sam to call"
        if asks_them or not (part.intent in MESSAGES or _is_untitled(part)):
            return part
        return replace(as_task(reading, part.span, part.span[opening[0].who.start]), sure=False)
    if _owns(speech.words[whom[-1]]):  # "order Biscuit's food" names the thing
        return part
    people = {*whom, *(at for found in speech.find(_AND_FOR, speech.whole) for at in found.span)}
    intent = "purchase.order" if buying else "shopping.add"
    return reading.part(part.span, intent, without={part.span[at] for at in people})


def _is_untitled(part: Part) -> bool:
    return part.intent == "task.add" and all(slot != "title" for slot, _ in part.slots)


def _beneficiary(speech: Speech, start: int) -> range:
    """The person or pet named at `start`, if more words follow. "Sam Adams" is a beer."""
    found = speech.find(_FOR_WHOM, range(start, len(speech.words)))
    whom = found[0].span if found else range(0)
    if not whom or whom.stop == len(speech.words):
        return range(0)
    last, following = speech.words[whom[-1]], speech.words[whom.stop]
    ours = last.kind in ("kin", "pet") or {"people", "contacts"} & set(last.home)
    known = ours or (last.kind == "name" and following.form in _BEFORE_GOODS)
    # "Dog food" and "kids toothpaste" are things, and "the dog food" is too.
    generic = last.token.plain in ("kids", "children") or last.token.plain in kinds_in("home")["pet"]
    generic |= last.token.plain in kinds_in("home")["item"] and not last.token.capital  # "biscuit mix"
    if generic and following.form not in _BEFORE_GOODS and (len(whom) == 1 or last.kind == "pet"):
        return range(0)
    if not last.token.capital and speech.find(_STYLES, range(whom[-1], len(speech.words))):
        return range(0)
    named_on = following.token.capital and following.form not in _BEFORE_GOODS
    is_one = known and (speech.is_person(whom[-1]) or last.kind == "pet")
    return whom if is_one and not named_on and not following.token.pause else range(0)


def _owns(word: Word) -> bool:
    token = word.token
    return token.plain.endswith("s") and token.end - token.start > len(token.plain)


def _are_goods(words: Sequence[Word], *, buying: bool) -> bool:
    if words[0].kind in ("prep", "join"):
        return False
    named = words[0].form in _BEFORE_GOODS or words[0].kind in ("item", "number")
    thing = list(takewhile(lambda word: word.kind not in ("prep", "day"), words)) or words
    head = thing[-2] if len(thing) > 1 and thing[-1].form in ("home", "back") else thing[-1]  # "a ride home"
    if head.token.plain in _NOT_SOLD:
        return False
    return buying or (named and head.kind not in _NOT_GOODS)


def _duty(reading: Reading, speech: Speech, part: Part) -> Part:
    """ "I need to call the dentist" is a to-do, since calling is nothing that Homebase does."""
    found = speech.find(_DUTY, speech.whole)
    if not found or not is_about_home(speech.words):
        return part
    (lead, who), words = found[0], speech.words
    verb, *rest = words[lead.stop :]
    homework = verb.form == "read" and speech.is_person(who.start)
    if not rest or rest[0].form in _PHRASAL or not (verb.verb == "v.chore" or homework):
        return part
    task = as_task(reading, part.span, part.span[lead.stop])
    return replace(task, slots=(("who", part.span[who.start : who.stop]), *task.slots))


def as_task(reading: Reading, span: range, verb: int) -> Part:
    """A to-do that runs from `verb` to the date that ends the clause, if one does."""
    stop = span.stop
    while stop > verb + 1 and _dates(reading.words[stop - 1]):
        stop -= 1
    when = range(stop, span.stop)
    if not any(gist(word) == "TIME" for word in reading.within(when)):
        return Part(span, "task.add", (("title", range(verb, span.stop)),))
    return Part(span, "task.add", (("title", range(verb, stop)), ("when", when)))


def _dates(word: Word) -> bool:
    return gist(word) == "TIME" or word.form in ("on", "at", "by", "before", "this", "every", "each", "the")
