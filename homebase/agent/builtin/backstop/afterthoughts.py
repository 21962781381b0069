"""What follows a finished request and may unsay it: "..., hang on", "... once I've checked".

The ways to take something back are endless, but nearly all begin by turning aside, so the turn is enough
and what follows it need not be understood. This is the one check that reads the words of a message,
because the models run those on to the end of the line.
"""

from collections.abc import Iterator
from dataclasses import replace
from itertools import takewhile

from homebase.agent.builtin.backstop import cues, verbs
from homebase.agent.builtin.backstop.speech import PERSON, Speech, wording
from homebase.agent.builtin.intents import FREE_TEXT
from homebase.agent.builtin.reading import Part
from homebase.agent.labels import CHANGES, READS

_SUBJECT = r"(?:i|im|ive|ill|we|were|weve|he|hes|she|shes|they|theyre|it|its|thats|theres)"
_FILLER = r"(?:(?:but|and|oh|ah|ugh|um|uh|er|well|so|sorry|ok|lol|haha|just|please) )*"
_IT = r"(?:it|that|this) "
_PAST = r"(?:\S+[^e]ed|was|were|got|had|left|did|ate|went|came|saw|took|made|ran|spoke|met|woke) "
# At the start of a phrase. "Wait for me" and "no phones at the table" are not among them.
_TURN = wording(
    rf"^{_FILLER}(?:hm+(?! and )|actually|nope|eh|meh|my (?:bad|mistake)|(?:hang|hold) on(?! to )) ",
    rf"^{_FILLER}(?:no|wait) (?=$|(?:{_SUBJECT}|let|lemme) )",
    rf"^(?:oh|ah|ugh) (?:no|{_SUBJECT}) |^(?:ugh|um|uh|er) no ",
    r"^(?:but )?or (?:maybe |perhaps )?(?:not|(?:should|shall|do|did) i|i (?:should|could|can)|do we have) ",
    rf"^{_FILLER}(?:let me|lemme) (?:just )?(?:double )?(?:check|think|see|ask|look|make sure|confirm) ",
    rf"^{_FILLER}(?:not (?:really|(?:just |right )?(?:yet|now))|as if|tbc|tbd|ignore me|disregard|dont) "
    r"(?:though |tho )?$",
)
# Outside a message there is nobody else to hear these.
_BUT = wording(r"^(?:although|though|then again|except) (?=\S)|^sorry (?=\S)")
_UNDONE = wording(rf"{_SUBJECT} (?:still (?:need|has to|have to)|(?:hasnt|havent|didnt|isnt) (?:yet )?$)")
# Nobody calls the reader of their message "him".
_ABOUT_THE_READER = wording(rf"^{_FILLER}(?:give|let|leave|dont \S+) (?:him|her) ")
_AS_WELL = wording(r"(?:also|too|as well|and) ")
_UNSAYS = wording(
    rf"^{_FILLER}(?P<who>(?:strike|scrap|undo|cancel|delete|ignore|drop|hold|save|keep|park) ){_IT}"
    r"(?:$|(?:for|until|till?) (?:now|later|tomorrow|tonight|\S+day) )"
)
# These need no punctuation to stand out.
_ANYWHERE = wording(
    r"(?:oops|whoops|nah|(?:oh|no|actually) wait(?! for | until | till? )|(?:wait|actually|hm+) no) ",
    r"(?:jk|sike|syke|(?:just|only) (?:kidding|joking)) (?:(?:lol|haha) )?$",
    rf"(?:lol|haha) no $|(?<!cant )(?<!to )(?<!please )wait (?={_SUBJECT} )|dont (?:really|actually) send ",
    r"wrong (?:chat|window|person|thread) |(?:wasnt|not) meant for you ",
    rf"ill (?:tell you|let you know|say) when to send |ill send {_IT}(?:later|myself) ",
    r"(?:when|once|after|until|till?) i (?:say so|say go|tell you to|give (?:you )?the (?:go|word|ok)) ",
)
_LATER = r"(?:when|once|after|as soon as|the (?:moment|minute))"
_WAITS = wording(rf"(?<!for )(?:only )?{_LATER} (?:{_SUBJECT} |{PERSON})(?!{_PAST})(?=\S+ )")
_WAITS_ON_ME = wording(
    rf"(?<!is )(?<!its )(?<!for ){_LATER} (?:ive |weve |im |(?:i|we) (?!{_PAST}))",
    r"but (?:not (?:until|till?|before)|only (?:when|once|after)) ",
)
# In "I'll call when I leave" and "I was out when we spoke", the time is part of what is said.
_HAS_ITS_OWN_TIME = wording(
    r"(?:ill|we'll|hell|shell|theyll|youll|will|wont|can|could|may|should|must|going|gonna|need|needs|to"
    r"|was|were|had|please|dont|no|lets|back) "
)
_SPEAKERS_OWN = wording(r"(?:i (?:should|will|want to|need to)|ill|id rather) ")
_LEAST_TO_SAY = 2  # words of a message before any can be an afterthought: "text Sam sorry, actually I can't"


def conditions(speech: Speech, parts: list[Part]) -> Iterator[Part]:
    """A remark for each "when Leo is back" that was read as a question, or as part of the change."""
    for number, part in enumerate(parts):
        # That is how a reminder says when it is for, and an event what it is.
        if part.intent not in CHANGES or part.intent.endswith(("task.add", "calendar.add")):
            continue
        if part.slots and not _passed_on(part):
            looks = takewhile(lambda after: after.intent in READS, parts[number + 1 : number + 2])
            tail = range(part.slots[0][1].stop, max(one.span.stop for one in (part, *looks)))
            for cue, _ in speech.find(_WAITS, tail)[:1]:
                asks = speech.words[cue.start].token.pause not in ("", ",") or _follows_and(speech, cue)
                if not (asks or speech.words[cue.start].token.quoted or part.slot_at(cue.start) == "when"):
                    yield Part(range(cue.start, min(speech.phrase_at(cue.start).stop, tail.stop)), "remark")


def _follows_and(speech: Speech, cue: range) -> bool:
    """As a question does in "add milk and tell me when we leave"."""
    return any(word.form in ("and", "me", "know") for word in speech.words[cue.start - 1 : cue.start])


def doubt_afterthoughts(speech: Speech, parts: list[Part]) -> list[Part]:
    """Each change as it was, or unsure if its speaker goes on to think again."""
    parts = [Part(part.span, "remark") if _corrects_nothing(speech, part) else part for part in parts]
    return [
        replace(part, sure=False)
        if part.intent in CHANGES and _thinks_again(speech, part, parts[number + 1 :])
        else part
        for number, part in enumerate(parts)
    ]


def _corrects_nothing(speech: Speech, part: Part) -> bool:
    """ "Actually I should say that in person" is no new wording for the message."""
    lead = range(part.span.start, _passed_on(part).start)
    return part.intent == "amend" and bool(speech.find(_SPEAKERS_OWN, lead))


def _passed_on(part: Part) -> range:
    return next((span for slot, span in part.slots if slot in FREE_TEXT), range(0))


def _is_understood(speech: Speech, part: Part) -> bool:
    """Whether something else already gives these words their effect."""
    if part.intent == "withhold":
        return any(verbs.kinds_at(speech, at) for at in part.span)
    return part.intent in (*CHANGES, "defer", "retract") or (
        part.intent in ("amend", "more") and bool(part.slots)
    )


def _thinks_again(speech: Speech, part: Part, later: list[Part]) -> bool:
    if not part.slots or part.intent == "message.draft":  # a draft is held back already
        return False
    asides = list(takewhile(lambda after: not _is_understood(speech, after), later))
    body = _passed_on(part)
    start = min(body.start + _LEAST_TO_SAY, body.stop) if body else part.slots[0][1].start + 1
    tail = range(start, (asides[-1] if asides else part).span.stop)
    hidden = speech.covered(cues.HARMLESS, tail) | {at for at in tail if speech.words[at].token.quoted}
    phrases = [phrase for phrase in speech.phrases_in(tail) if speech.phrase_at(phrase.start).start >= start]
    following = later[len(asides) :][:1]
    return bool(
        speech.find(_ANYWHERE, tail, hidden)
        or any(_turns_aside(speech, part, phrase, hidden) for phrase in phrases)
        or any(_takes_its_place(speech, part, after) for after in following)
        or any(_puts_off(speech, aside) for aside in asides if part.intent != "task.add")
        or (body and _waits_to_be_said(speech, body, hidden))
    )


def _turns_aside(speech: Speech, part: Part, phrase: range, hidden: frozenset[int]) -> bool:
    if speech.find(_TURN, phrase, hidden):
        return True
    for _, verb in speech.find(_UNSAYS, phrase, hidden):
        # In "swim is off, cancel that", those words are the request.
        return not verbs.kinds_at(speech, verb.start) & verbs.own_verbs(part.intent)
    if body := _passed_on(part):
        someone_else = any(map(speech.is_person, range(body.start, phrase.start)))
        return (
            part.intent == "message.send"
            and not someone_else
            and bool(speech.find(_ABOUT_THE_READER, phrase, hidden))
        )
    finished = part.intent in ("task.done", "shopping.remove")
    return bool(speech.find(_BUT, phrase, hidden) or (finished and speech.find(_UNDONE, phrase, hidden)))


def _takes_its_place(speech: Speech, part: Part, after: Part) -> bool:
    """As the second message may in "text Sam I'm late, actually text Mia"."""
    opening = speech.phrases_in(after.span)[0]
    turns = after.intent == part.intent and speech.find(_TURN, opening)
    return bool(turns) and not speech.find(_AS_WELL, after.span)


def _puts_off(speech: Speech, aside: Part) -> bool:
    found = speech.find(_WAITS, aside.span) if aside.intent == "remark" else []
    return any(cue.start == aside.span.start for cue, _ in found)


def _waits_to_be_said(speech: Speech, body: range, hidden: frozenset[int]) -> bool:
    """ "I'm on my way when I leave" makes sense only if the last words say when to send the first."""
    if speech.words[body.start].verb or speech.words[body.start - 1].form == "to":
        return False  # an errand has its own time too
    return any(
        not speech.find(_HAS_ITS_OWN_TIME, range(body.start, cue.start))
        for cue, _ in speech.find(_WAITS_ON_ME, body, hidden)
        if cue.start >= body.start + _LEAST_TO_SAY
    )
