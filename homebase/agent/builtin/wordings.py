"""Wordings that mean one thing, and have too few telling words for the models to go by."""

from dataclasses import replace
from itertools import takewhile

from homebase.agent.builtin.backstop.speech import PERSON, Speech, wording
from homebase.agent.builtin.intents import MESSAGES
from homebase.agent.builtin.reading import Part
from homebase.agent.labels import MOODS

_POLITELY = r"^(?:(?:and|ok|oh|now|then|great|yes|please|just|(?:can|could|would|will) (?:you|u)) )*"
_IT = r"(?P<who>(?:it|that|this) )(?:one |file )?"
_SHOW_IT = wording(
    rf"{_POLITELY}(?:(?:pull|bring|call) (?=\S+ (?:one |file )?up )|(?:pull|bring) up "
    r"|open (?:up )?|read (?:me |out )?"
    rf"|show (?:me |us )?|(?:let me|lemme|can i) (?:see|read|look at) |(?:whats|what is) in "
    rf"|what does (?=\S+ (?:one |file )?say )){_IT}"
    r"(?:(?:up|out|say|aloud|(?:for|to) (?:me|us)|again|please) )*$"
)
_PIECE = r"(?:something|an? (?:\S+ ){0,2}?(?:note|message|text|email|line|reply|letter)) "
_WRITE_TO = wording(
    rf"{_POLITELY}(?:write|draft|compose|put together|send) (?:up |out )?{_PIECE}(?:up )?(?:to|for) "
    r"(?P<who>(?:\S+ ){1,5}?)(?:asking|saying|explaining|to ask|to say) (?=\S)"
)
_WRITE_SOMETHING = wording(rf"{_POLITELY}write (?:up |out |{PERSON})?something ")
_WAS_IT_DONE = wording(
    rf"^(?:(?:and|so|hey|oh) )*(?:did|has|have) (?:(?P<who>{PERSON})|(?:anyone|anybody|someone) )(?=\S)"
)
_WHERE_IS = wording(r"^(?:wheres|where (?:is|are)) (?=the |my |our |@)")
_ALLOWING = wording(rf"let {PERSON}(?!(?:\S+ )*(?:kn\S*|now?) )(?=\S)")
_BEFORE_THE_WORDS = frozenset({"her", "him", "them", "that"})


def as_worded(speech: Speech, part: Part) -> Part:
    if shown := speech.find(_SHOW_IT, part.span):
        return Part(part.span, "file.read", (("path", shown[0].who),))
    if part.intent in MOODS:
        return part
    if part.intent in ("none", "message.list") and (look := _look_up(speech, part.span)):
        return look
    part = _addressed(speech, part)
    if part.intent == "message.send" and _only_allows(speech, part):
        return replace(part, sure=False)
    # To write something is not yet to send it.
    sends = any(speech.words[at].form == "send" for at in part.span)
    if part.intent == "message.send" and not sends and speech.find(_WRITE_SOMETHING, part.span):
        return replace(part, intent="message.draft")
    return part


def _only_allows(speech: Speech, part: Part) -> bool:
    """ "Let Mia watch TV" does not let her know anything."""
    allowed = (found.span for found in speech.find(_ALLOWING, part.span))
    return any(part.slot_at(at) == "to" for span in allowed for at in span)


def _look_up(speech: Speech, span: range) -> Part | None:
    """ "Did Mia feed the dog" is answered by her tasks, and "where's the receipt" by the files."""
    for lead, who in speech.find(_WAS_IT_DONE, span):
        verb = speech.words[lead.stop]
        chore = {"v.chore", "did.chore"} & set(verb.kinds) or verb.token.plain in ("fed", "swept")
        if chore and not verb.form.startswith(("call", "phone", "ring")):
            return Part(span, "task.list", (("who", who),) if who else ())
    for lead, _ in speech.find(_WHERE_IS, span):
        thing = range(lead.stop, span.stop)
        # A "photo shoot" is no file.
        named = list(
            takewhile(lambda word: word.kind not in ("prep", "day"), speech.words[lead.stop : span.stop])
        )
        if named and named[-1].kind == "file":
            return Part(span, "file.find", (("query", thing),))
    return None


def _addressed(speech: Speech, part: Part) -> Part:
    """In "write a note to the school asking…", the words around the recipient say where it ends."""
    written = speech.find(_WRITE_TO, part.span)
    if not written:
        return part
    opening, to = written[0]
    recipients = [span for slot, span in part.slots if slot == "to"]
    if part.intent not in MESSAGES or not recipients or any(span[-1] not in to for span in recipients):
        skipped = speech.words[opening.stop].form in _BEFORE_THE_WORDS and opening.stop < part.span[-1]
        body = range(opening.stop + skipped, part.span.stop)
        return Part(part.span, "message.draft", (("to", to), ("body", body)))
    return part
