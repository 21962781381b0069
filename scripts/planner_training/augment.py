"""More requests from the written ones: other values, other company and sloppier typing."""

import re
from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import replace
from random import Random

from homebase.actions.resolving.clauses import Vocabulary
from homebase.agent.builtin.lexicon import word_lists
from homebase.agent.labels import CHANGES, READS
from homebase.training.data.request_corpus import Labelled, Request

from .phrases import (
    AFTERTHOUGHTS,
    ASKING,
    CLOSERS,
    CONTACT_ALIASES,
    HEADINGS,
    ITEM_FORMS,
    JOINTS,
    MUSINGS,
    NOT_YET,
    OPENERS,
    REASONS,
    REFUSALS,
    UNKNOWN_ITEM_FORMS,
)

_SECOND_THOUGHTS = ("withhold", "retract")
_JOINED = re.compile(r"(and|but|also|then|oh|plus|so|or|&)\b", re.IGNORECASE)
_POINTS_BACK = re.compile(r"\b(it|that|this|them|her|him|those|one|everything|all|me|i|my|us|we)\b", re.I)
_COMMANDS = {"add", "make", "book", "move", "remove", "cancel", "send", "tell", "buy", "remind", "archive"}


def _prefixed(clause: Labelled, words: str) -> Labelled:
    return replace(clause, pieces=(("", words), *clause.pieces))


def _ended(clause: Labelled, ending: str) -> Labelled:
    """With `ending` in place of its final punctuation."""
    *most, (slot, last) = clause.pieces
    return replace(clause, pieces=(*most, (slot, last.rstrip(".,;!? ")), ("", ending)))


def _retyped(request: Request, change: Callable[[str], str]) -> Request:
    return tuple(
        replace(clause, pieces=tuple((slot, change(words)) for slot, words in clause.pieces))
        for clause in request
    )


def _pool(intent: str, slot: str) -> str:
    """Values from the same pool can stand in for one another."""
    if slot in ("item", "old"):
        return "item"
    return f"{intent.partition('.')[0]} {slot}" if slot in ("body", "topic", "to") else f"{intent} {slot}"


class Augmenter:
    def __init__(self, requests: Sequence[Request], random: Random) -> None:
        self._random = random
        clauses = [clause for request in requests for clause in request]
        self._values: dict[str, list[str]] = defaultdict(list)
        for clause in clauses:
            for slot, words in clause.slots:
                if self._swappable(slot, words):
                    self._values[_pool(clause.intent, slot)].append(words)
        lists = word_lists()
        self._values["item"] += lists["item"]
        self._values["item"] += [random.choice(ITEM_FORMS).format(item) for item in lists["item"]]
        # Made-up words stand for the many groceries that no list holds.
        made_up = ["".join(random.choices("aeioubdgklmnprz", k=7)) for _ in range(150)]
        self._values["item"] += [random.choice(UNKNOWN_ITEM_FORMS).format(word) for word in made_up]
        self._values["message to"] += [name.title() for name in lists["name"]]
        self._values["calendar.add title"] += lists["event"]
        self._verbs = {verb for kind in _COMMANDS for verb in lists[f"v.{kind}"]}
        alone = [clause for clause in clauses if not _JOINED.match(clause.text)]
        self._actions = [clause for clause in alone if clause.intent in CHANGES | READS]
        self._commands = [clause for clause in self._actions if self._is_command(clause)]
        self._asides = [clause for clause in alone if clause.intent in ("none", "withhold")]
        self._riders = [
            (at > 0, clause)
            for request in requests
            for at, clause in enumerate(request)
            if len(request) > 1 and (clause.intent == "defer" or (at and clause.intent in _SECOND_THOUGHTS))
        ]

    def vary(self, request: Request) -> Request:
        """The same request from another person on another day."""
        return self.restyle(tuple(self._swap_values(clause) for clause in request))

    def restyle(self, request: Request) -> Request:
        """The same request with other manners and typing."""
        first, *rest = request
        if self._is_command(first) and self._chance(0.25):
            first = _prefixed(first, self._random.choice(ASKING) + " ")
        elif self._is_command(first) and self._chance(0.05):
            heading = self._random.choice(HEADINGS.get(first.intent.partition(".")[0], ("one more thing",)))
            first = _prefixed(first, heading + self._random.choice((": ", " - ", ", ")))
        if first.intent not in ("more", "amend", "hello", "yes", "no") and self._chance(0.12):
            first = _prefixed(first, self._random.choice(OPENERS) + " ")
        *most, last = first, *rest
        if len(last.text) > 15 and not self._ends_in_text(last):
            if self._chance(0.1):
                last = _ended(last, self._random.choice(CLOSERS))
            elif (last.intent in CHANGES or last.intent == "defer") and self._chance(0.05):
                link = self._random.choice((", ", ", ", ". ", " - ", " because "))
                last = _ended(last, link + self._random.choice(REASONS))
        return self._retype((*most, last))

    def compound(self) -> Request:
        """Two or three unrelated requests in one breath."""
        clauses: list[Labelled] = []
        for _ in range(self._random.choice((1, 2, 2, 2, 3))):
            source = self._random.choices((self._commands, self._actions, self._asides), (5, 5, 1))[0]
            first, *rest = self._qualified(self._random.choice(source))
            if clauses:
                # Nothing but a clear break ends a message's body.
                joints = JOINTS if self._ends_in_text(clauses[-1]) else (*JOINTS, *[("", "")] * 3)
                ending, opening = self._random.choice(joints)
                clauses[-1] = _ended(clauses[-1], ending)
                first = _prefixed(first, opening)
            clauses += [first, *rest]
        return self._retype(tuple(self._swap_values(clause) for clause in clauses))

    def _qualified(self, clause: Labelled) -> list[Labelled]:
        """The clause, at times with someone to ask first or a second thought."""
        if clause.intent not in CHANGES or not self._chance(0.3):
            return [clause]
        follows, rider = self._random.choice(self._riders)
        if not follows:
            return [rider, clause]
        return [_ended(clause, self._random.choice(("", "", ",", "."))), rider]

    def withheld(self) -> Request:
        """A command, forbidden."""
        return self._framed("withhold", REFUSALS, NOT_YET)

    def mused(self) -> Request:
        """A command that is only imagined, remembered or someone else's."""
        return self._framed("remark", MUSINGS, AFTERTHOUGHTS)

    def _framed(self, intent: str, before: Sequence[str], after: Sequence[str]) -> Request:
        text = f"{self._random.choice(before)} {self._command()}{self._random.choice(after)}"
        return self._retype((Labelled(intent, (("", text),)),))

    def _command(self) -> str:
        words = self._swap_values(self._random.choice(self._commands)).text.rstrip(".,!?")
        return words[0].lower() + words[1:]

    def relayed(self) -> Request:
        """A message whose body reads like a request."""
        said = self._command()
        before, after = self._random.choice(
            (
                ("tell ", " to "),
                ("ask ", " to "),
                ("text ", " to "),
                ("text ", " saying "),
                ("message ", ": "),
            )
        )
        if self._chance(0.4):
            said = (
                self._random.choice(("don't ", "no need to ", "please ", "please don't ", "can you ")) + said
            )
            before, after = self._random.choice(("text ", "message ", "tell ")), " "
        to = self._random.choice(self._values["message to"])
        pieces = (("", before), ("to", to), ("", after), ("body", said))
        return self._retype((Labelled("message.send", pieces),))

    def vocabulary(self, request: Request) -> Vocabulary:
        """A home that knows some of the things named in `request`, and many that are not."""
        if self._chance(0.25):
            return Vocabulary()
        people = [*self._sample("message to", 6), *self._random.sample(CONTACT_ALIASES, 5)]
        events = self._sample("calendar.add title", 15)
        items = self._sample("item", 15)
        tasks = self._sample("task.add title", 5)
        for clause in request:
            family = clause.intent.partition(".")[0]
            exists = 0.25 if clause.intent.endswith(".add") else 0.7
            for slot, words in clause.slots:
                if slot in ("to", "who") and self._chance(0.75):
                    people.append(words)
                elif slot in ("item", "old") and self._chance(exists):
                    items.append(words)
                elif slot in ("title", "event", "query", "topic") and self._chance(exists):
                    {"calendar": events, "message": events, "task": tasks}.get(family, []).append(words)
        names = tuple(name for name in people if len(name.split()) <= 2)
        return Vocabulary(people=names, events=tuple(events), items=tuple(items), tasks=tuple(tasks))

    def value(self, intent: str, slot: str) -> str:
        """Words that someone wrote in this slot, or "*" if nobody did."""
        return self._random.choice(self._values.get(_pool(intent, slot)) or ["*"])

    def _chance(self, probability: float) -> bool:
        return self._random.random() < probability

    def _sample(self, pool: str, count: int) -> list[str]:
        return self._random.choices(self._values[pool], k=count)

    def _is_command(self, clause: Labelled) -> bool:
        slot, words = clause.pieces[0]
        return clause.intent in CHANGES and not slot and words.lower().partition(" ")[0] in self._verbs

    @staticmethod
    def _ends_in_text(clause: Labelled) -> bool:
        return any(slot in ("body", "text") for slot, _ in clause.pieces[-2:])

    @staticmethod
    def _swappable(slot: str, words: str) -> bool:
        if slot in ("count", "less", "more", "key", "value"):
            return False
        return slot in ("body", "text") or not (_POINTS_BACK.fullmatch(words) or words.endswith("'s"))

    def _swap_values(self, clause: Labelled) -> Labelled:
        pieces = tuple(
            (slot, self.value(clause.intent, slot))
            if slot and self._swappable(slot, words) and self._chance(0.5)
            else (slot, words)
            for slot, words in clause.pieces
        )
        return replace(clause, pieces=pieces)

    def _retype(self, request: Request) -> Request:
        if self._chance(0.45):
            request = _retyped(request, str.lower)
        if self._chance(0.3):
            request = _retyped(request, lambda words: re.sub(r"[,.?!;](?= |$)", "", words))
        if self._chance(0.25):
            request = _retyped(request, lambda words: re.sub(r"[a-z]{4,}", self._slip, words))
        return request

    def _slip(self, match: re.Match[str]) -> str:
        word = match.group()
        if not self._chance(0.15):
            return word
        at = self._random.randrange(1, len(word) - 1)
        head, letter, tail = word[:at], word[at], word[at + 1 :]
        wrong = self._random.choice("aeioustrn")
        return head + self._random.choice(
            (tail, letter * 2 + tail, tail[0] + letter + tail[1:], wrong + tail)
        )
