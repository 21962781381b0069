"""Changes that are named but not asked for: negated, imagined, already made or kept for the speaker."""

from dataclasses import replace
from functools import cached_property

from homebase.agent.builtin.backstop import cues, verbs
from homebase.agent.builtin.backstop.speech import Speech
from homebase.agent.builtin.backstop.verbs import Stance
from homebase.agent.builtin.intents import FREE_TEXT
from homebase.agent.builtin.reading import Part
from homebase.agent.labels import CHANGES, IDLE

# These can reach many things at once, so an "except" that went unread would do harm.
_SWEEPING = (
    "file.delete",
    "file.archive",
    "calendar.cancel",
    "shopping.remove",
    "purchase.order",
    "task.done",
)
_NAMES = ("title", "event", "item", "path", "old")
# For these, saying that it has happened is how the change is asked for.
_RECORDS = ("task.done", "pantry.set", "shopping.remove")


def heed_reservations(speech: Speech, parts: list[Part]) -> list[Part]:
    """Each change as it was, or unsure, or withheld."""
    heeded = []
    for number, part in enumerate(parts):
        if part.intent in CHANGES:
            before, after = _asides(parts[:number][::-1]), _asides(parts[number + 1 :])
            part = _Change(speech, part).heeded(before, after)
        heeded.append(part)
    return heeded


def _asides(parts: list[Part]) -> list[Part]:
    """The nearest few parts that ask for nothing themselves."""
    found = []
    for part in parts[:3]:
        if "." in part.intent:
            break
        if part.intent != "defer":
            found.append(part)
    return found


class _Change:
    def __init__(self, speech: Speech, part: Part) -> None:
        self._speech, self._part = speech, part
        self._own = verbs.own_verbs(part.intent)
        near = range(
            max(part.span.start - verbs.REACH, 0), part.span.stop
        )  # a cue may lie across a wrong cut
        self._hidden = speech.covered(cues.HARMLESS, near) | {
            at for at in near if speech.words[at].token.quoted
        }
        if part.intent in cues.REASONS:
            self._hidden |= speech.covered(cues.REASONS[part.intent], near)

    def heeded(self, before: list[Part], after: list[Part]) -> Part:
        part = self._part
        if not self._commanded and self._is_refused():
            return Part(part.span, "withhold")
        doubts = (
            self._contradicts_itself() if self._commanded else self._is_shaded(),
            self._hesitates(),
            any(self._objects(aside, follows=False) for aside in before),
            any(self._objects(aside, follows=True) for aside in after),
        )
        slots = tuple(slot for slot in part.slots if not self._is_left_out(*slot))
        return replace(part, slots=slots, sure=part.sure and not any(doubts))

    @cached_property
    def _verbs(self) -> list[tuple[int, frozenset[str], Stance]]:
        kinds = ((at, verbs.kinds_at(self._speech, at)) for at in self._part.span)
        return [(at, kind, verbs.stance(self._speech, at, self._hidden)) for at, kind in kinds if kind]

    @cached_property
    def _commanded(self) -> bool:
        """Whether some verb plainly asks for this change. If so, other phrases are only its reasons."""
        return any(
            stance is Stance.ASKED
            and kinds & (self._own | verbs.LOOSE)
            and (self._part.slot_at(at) is None or at == self._part.span.start)
            for at, kinds, stance in self._verbs
        )

    def _is_refused(self) -> bool:
        if self._speech.find(cues.HANDS_OVER, self._part.span):  # "I haven't ordered it, could you?"
            return False
        return any(stance is Stance.GOVERNED and kinds & self._own for _, kinds, stance in self._verbs)

    def _is_shaded(self) -> bool:
        """With no command to go by, any cue near the thing to be changed is reason to ask."""
        speech, part = self._speech, self._part
        for at, kinds, stance in self._verbs:
            if stance in (Stance.GOVERNED, Stance.SHADED):
                return True
            if stance is Stance.UNEXPLAINED and (kinds & self._own or speech.words[at].verb is None):
                return True
            if stance is Stance.REPORTED and kinds & self._own and not self._may_report(at):
                return True
        if part.intent == "task.done" and speech.find(cues.STILL_TO_DO, part.span, self._hidden):
            return True
        named = {at for slot, span in part.slots if slot in (*_NAMES, "to", "key") for at in span}
        return any(
            verbs.has_cue(speech, phrase, self._hidden)
            for phrase in speech.phrases_in(part.span)
            if not named or named.intersection(phrase) or any(speech.words[at].kind == "it" for at in phrase)
        )

    def _may_report(self, at: int) -> bool:
        """ "I fed the dog" and "the coach moved practice" are news that Homebase should act on."""
        mine = any(
            word.kind == "me" or word.form == "ive" for word in self._speech.words[max(at - 2, 0) : at]
        )
        return self._part.intent in _RECORDS or (self._part.intent.startswith("calendar.") and not mine)

    def _contradicts_itself(self) -> bool:
        """As in "order tea, well, don't order it"."""
        for at, kinds, stance in self._verbs:
            slot = self._part.slot_at(at)
            opposed = stance in (Stance.GOVERNED, Stance.SHADED) and kinds & self._own
            if opposed and slot not in FREE_TEXT and (slot is None or self._points_back(at)):
                return True
        return False

    def _points_back(self, verb: int) -> bool:
        """Whether a verb is about this change's own thing, and not about another."""
        words, rest = self._speech.words, range(verb + 1, self._speech.phrase_at(verb).stop)
        named = {
            words[at].token.plain
            for slot, span in self._part.slots
            for at in span
            if slot in _NAMES and at < verb and len(words[at].token.plain) > 3
        }
        return (
            bool(self._speech.find(cues.POINTER, rest))
            or not rest
            or any(words[at].token.plain in named for at in rest)
        )

    def _hesitates(self) -> bool:
        speech, part = self._speech, self._part
        texts = (*FREE_TEXT, "topic")
        content = {at for slot, span in part.slots if slot in texts for at in (span.start - 1, *span)}
        errand = {
            at for slot, span in part.slots if slot == "title" and part.intent == "task.add" for at in span
        }
        hidden = self._hidden | content
        phrases = speech.phrases_in(part.span)
        return bool(
            speech.find(cues.HESITATION, part.span, hidden)
            or speech.find(cues.CONDITION, part.span, hidden | errand)
            or (part.intent in _SWEEPING and speech.find(cues.EXCEPTION, part.span, hidden))
            or (part.intent == "purchase.order" and speech.find(cues.PUT_OFF, part.span, hidden))
            or any(speech.find(cues.ASIDE, phrase, hidden) for phrase in phrases)
            or (len(phrases) > 1 and speech.find(cues.LAST_WORD, phrases[-1], hidden))
            or any(speech.find(cues.NOBODY, span) for slot, span in part.slots if slot not in texts)
        )

    def _objects(self, aside: Part, *, follows: bool) -> bool:
        """Whether words that the models set apart hold this change back."""
        speech = self._speech
        hidden = speech.covered(cues.HARMLESS, aside.span)
        if self._part.intent in cues.REASONS:
            hidden |= speech.covered(cues.REASONS[self._part.intent], aside.span)
        if aside.intent == "amend" and aside.slots:  # "no wait, 5:30"
            hidden |= speech.covered(cues.CORRECTING, aside.span)
        phrases = speech.phrases_in(aside.span)
        if any(speech.find(cues.ASIDE, phrase, hidden) for phrase in phrases):
            return follows or aside.intent != "retract"  # "no, don't. Add milk" is about the turn before
        if (
            follows
            and aside.span.stop == len(speech.words)
            and speech.find(cues.LAST_WORD, phrases[-1], hidden)
        ):
            return True
        runs_on = aside.span[-1] in speech.phrase_at(self._part.span.start)  # "don't move | piano to 4"
        if runs_on and aside.intent in IDLE[:3] and not self._commanded:
            return True
        if aside.intent in (*IDLE[:2], "amend") and speech.find(cues.CONDITION, aside.span, hidden):
            return True
        if self._part.intent in _SWEEPING and follows and speech.find(cues.EXCEPTION, aside.span):
            return True
        return any(
            kinds & self._own
            and (follows or verbs.ANY in kinds or self._is_announced())
            and verbs.stance(speech, at, hidden) in (Stance.GOVERNED, Stance.SHADED)
            and self._points_back(at)
            for at in aside.span
            if (kinds := verbs.kinds_at(speech, at))
        )

    def _is_announced(self) -> bool:
        """As in "don't add this yet: | milk"."""
        return self._speech.words[self._part.span.start].token.pause in (":", "-") and not self._commanded

    def _is_left_out(self, slot: str, span: range) -> bool:
        """As the eggs are in "add milk, not eggs"."""
        lead = range(max(span.start - 2, self._part.span.start), span.start)
        others = sum(name == slot for name, _ in self._part.slots) > 1
        return others and slot in ("item", "to", "who") and bool(self._speech.find(cues.LEFT_OUT, lead))
