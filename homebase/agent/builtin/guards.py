"""From what the models read to what may be acted on. The backstop has the last word."""

from dataclasses import replace
from functools import partial

from homebase.agent.builtin.backstop import held_back
from homebase.agent.builtin.backstop.speech import Speech, wording
from homebase.agent.builtin.errands import as_errand, as_task
from homebase.agent.builtin.features import is_about_home
from homebase.agent.builtin.lexicon import Word
from homebase.agent.builtin.mending import mended
from homebase.agent.builtin.news import (
    after_news,
    as_relayed,
    without_bystander,
    without_mishap,
    without_news,
)
from homebase.agent.builtin.parting import parted, with_what_depends_on_a_look
from homebase.agent.builtin.reading import Part, Reading
from homebase.agent.builtin.statements import as_remark
from homebase.agent.builtin.wordings import as_worded
from homebase.agent.labels import ACTIONS, CHANGES, IDLE, READS

_CAUTION = 2  # an action has to be this many times as likely as "out of scope"
_CAUTION_ELSEWHERE = 6  # or this many, when nothing in the clause is about the home
_LEAST_CHANCE = 0.35  # a change that is less likely than this is confirmed first
_MOST_DOUBT = 0.3  # and so is one with this much chance that it was unwanted

_ANCHORS = frozenset(
    {"day", "month", "span", "soon", "clock", "ordinal", "holiday", "free", "me", "my", "v.find"}
)
_QUESTION = wording(
    r"^(?:(?:and|also|so|hey|ok|oh|homebase) )*"
    r"(?:is|are|was|did|does|has|(?:do|have|should|were) (?:i|we|you|there)"
    r"|whats?|which|anything|how (?:many|much)) "
)
_YES_BUT = wording(r"^(?:yes|yeah|yep|ok|sure) (?:but|just) (?:not|no|dont) ")
_ROUNDABOUT = wording(
    r"^(?:i |im )?(?:was |am )?(?:wonder|wondering|hoping) (?:if |whether )?you (?:could|can|would) (?=\S)"
)
_POLITE_ORDER = wording(r"(?:can|could|would|will|able|possible|mind|way|chance|please|if|about) ")


def careful_parts(reading: Reading) -> list[Part]:
    understand = partial(_understand, reading)
    parts = (half for span in reading.spans() for half in parted(reading, understand(span), understand))
    found = (after_news(reading, as_relayed(reading, part, understand), understand) for part in parts)
    asked = (without_mishap(reading, without_news(reading, part, understand)) for part in found)
    whole = mended(reading, (without_bystander(reading, part) for part in asked))
    speech = Speech(reading.words)
    whole = with_what_depends_on_a_look(speech, whole, understand)
    return held_back(reading, [as_remark(reading, as_worded(speech, part)) for part in whole], understand)


def backstopped(reading: Reading, parts: list[Part]) -> list[Part]:
    """Another planner's parts, less whatever the words hold back."""
    return held_back(reading, parts, partial(_understand, reading))


def _understand(reading: Reading, span: range) -> Part:
    part = _likeliest(reading, span)
    if part.intent == "remark" and (lead := Speech(reading.words).find(_ROUNDABOUT, span)):
        part = replace(_likeliest(reading, range(lead[0].span.stop, span.stop)), span=span)
    if _only_names_a_chore(reading, part):
        return replace(as_task(reading, span, span.start), sure=False)
    return as_errand(reading, part)


def _only_names_a_chore(reading: Reading, part: Part) -> bool:
    """ "Feed the dog" does not say that he has been fed."""
    bare = reading.words[part.span.start].verb == "v.chore"
    return bare and part.intent == "task.done" and part.slots == (("title", part.span),)


def _likeliest(reading: Reading, span: range) -> Part:
    chances, words = reading.intents(span), reading.within(span)
    speech = Speech(words)
    asks = _only_asks(speech)
    intent = max((name for name in chances if not (asks and name in CHANGES)), key=chances.__getitem__)
    doubt = sum(chances[name] for name in IDLE)
    caution = _CAUTION if is_about_home(words) else _CAUTION_ELSEWHERE
    if intent in ("none", "remark") and speech.find(_YES_BUT, speech.whole):
        return Part(span, "withhold")
    if intent in READS and _is_unanchored(words):
        return Part(span, "none")
    if intent in ACTIONS and max(doubt, chances["none"] * caution) > chances[intent]:
        return Part(span, max(IDLE, key=chances.__getitem__))
    part = reading.part(span, intent)
    if intent not in CHANGES:
        return part
    return replace(part, sure=chances[intent] > _LEAST_CHANCE and doubt < _MOST_DOUBT)


def _is_unanchored(words: list[Word]) -> bool:
    """Whether nothing here is Homebase's to look up: no thing or person of the home's, and no day."""
    return not is_about_home(words) and not any(_ANCHORS.intersection(word.kinds) for word in words)


def _only_asks(speech: Speech) -> bool:
    """True of "is rice on the list", but not of "is it possible to add rice"."""
    return bool(speech.find(_QUESTION, speech.whole)) and not speech.find(_POLITE_ORDER, speech.whole)
