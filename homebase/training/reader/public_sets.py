"""Requests that people wrote and labelled for public data sets, in the reader's labels.

A source's labels seldom say all that ours do. What they leave open stays open, and is not trained on.
"""

import gzip
import json
import re
from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import yaml

from homebase.agent.labels import READER_SLOTS
from homebase.common.errors import BadInput
from homebase.training.data.request_corpus import CORPUS, UNMARKED, Labelled, Piece, Request

Row = dict[str, Any]
Span = tuple[int, int, str]  # in the text, with its role

_LEADS_INTO_A_BODY = re.compile(r"(?i)\b(?:not to|to(?! say| tell| ask| let)|if|whether) $")
_ONESELF = ("me", "my", "i")
_COMMON = 8  # times that a word must stand outside every slot, to be taken for wording


def described() -> dict[str, Any]:
    """Each set's credit, and what its labels are in ours."""
    return dict(yaml.safe_load((CORPUS / "public-sets.yaml").read_bytes()))


def read_public(folder: Path, name: str) -> list[Request]:
    source, path = described().get(name), folder / f"{name}.jsonl.gz"
    if source is None or not path.exists():
        raise BadInput(f"There is no public set {path}. See docs/training.md for where to get it.")
    intents = {theirs: ours for ours, labels in source["intents"].items() for theirs in labels.split()}
    convert: Callable[[Row, dict[str, str], Any], Labelled | None] = _CONVERTERS.get(name, _intent_only)
    with gzip.open(path, "rt", encoding="utf-8") as lines:
        clauses = [one for line in lines if (one := convert(json.loads(line), intents, source.get("slots")))]
    return [(clause,) for clause in _without_lost_words(clauses)]


def _without_lost_words(clauses: list[Labelled]) -> Iterator[Labelled]:
    """A rare word that its labeller left out would teach the reader to drop words."""

    def unlabelled(clause: Labelled) -> list[str]:
        outside = " ".join(words for role, words in clause.pieces if role == UNMARKED)
        return re.findall(r"\w+", outside.lower()) if clause.slots else []

    counts = Counter(word for clause in clauses for word in unlabelled(clause))
    return (one for one in clauses if all(counts[word] >= _COMMON for word in unlabelled(one)))


def _cut(text: str, spans: list[Span], rest: str) -> tuple[Piece, ...]:
    pieces, reached = [], 0
    for start, end, role in sorted(spans):
        if start >= reached:
            pieces += [(rest, text[reached:start]), (role, text[start:end])]
            reached = end
    return tuple(piece for piece in (*pieces, (rest, text[reached:])) if piece[1])


def _anything(intent: str) -> str:
    return "|".join((UNMARKED, *(slot for one in intent.split("|") for slot in READER_SLOTS[one])))


def _intent_only(row: Row, intents: dict[str, str], slots: object = None) -> Labelled | None:
    intent = intents.get(row["intent"])
    return Labelled(intent, ((_anything(intent), row["text"].strip()),)) if intent else None


def _smcalflow(row: Row, intents: dict[str, str], slots: object) -> Labelled | None:
    """A program gives a new event's subject, but not where the words for its time are."""
    text, program = row["text"].strip(), row["program"]
    intent = intents.get(re.sub(r"[()]", "", "/".join(program.split()[:2])))
    subject = re.search(r'Event\.subject_\? \(\?= "(.*?)"', program)
    at = text.lower().find(subject[1].lower()) if subject else -1
    if intent == "calendar.add" and subject and at >= 0:
        return Labelled(intent, _cut(text, [(at, at + len(subject[1]), "title")], _anything(intent)))
    # A later turn leans on those before it, which the reader is not shown.
    return (
        _intent_only({"intent": intent, "text": text}, {intent: intent})
        if intent and not row["turn"]
        else None
    )


@dataclass
class _Node:
    label: str
    start: int
    end: int = 0
    inner: list["_Node"] = field(default_factory=list)


def _tree(text: str, parse: str) -> _Node | None:
    """TOPv2 brackets the words, with spaces of its own."""
    path, at = [_Node("", 0)], 0
    for token in parse.split():
        if token.startswith(("[IN:", "[SL:")):
            path.append(_Node(token[4:], len(text) - len(text[at:].lstrip())))
            path[-2].inner.append(path[-1])
        elif token == "]":
            path.pop().end = at
        elif text[at:].lstrip().startswith(token):
            at = text.index(token, at) + len(token)
        else:
            return None
    return path[0].inner[0]


def _topv2(row: Row, intents: dict[str, str], slots: dict[str, dict[str, str]]) -> Labelled | None:
    text = row["text"].strip()
    root = _tree(text, row["parse"])
    intent = root and (intents.get(root.label) or intents.get(row["domain"]))
    if not (root and intent) or intent not in slots:
        return _intent_only({"intent": intent, "text": text}, {intent: intent}) if intent else None
    roles, spans = slots[intent], list[Span]()
    timed = any(node.label.endswith("DATE_TIME") for node in root.inner)
    for node in root.inner:
        role, start, end = roles.get(node.label), node.start, node.end
        within = [one for intent_node in node.inner for one in intent_node.inner]
        dates = [one for one in within if one.label.endswith("DATE_TIME")] if node.label == "TODO" else []
        if role is None or (dates and not timed and dates[-1].end != end):
            return None
        if dates and not timed:  # the only time that was said is the reminder's own
            spans.append((dates[0].start, end, roles["DATE_TIME"]))
            end = len(text[: dates[0].start].rstrip())
        if role == "body" and (lead := _LEADS_INTO_A_BODY.search(text[:start])):
            start = lead.start()
        if role == "who" and intent != "task.add" and text[start:end].lower() in _ONESELF:
            role = f"{UNMARKED}|who"
        spans.append((start, end, role))
    return Labelled(intent, _cut(text, [span for span in spans if span[0] < span[1]], UNMARKED))


_CONVERTERS = {"topv2": _topv2, "smcalflow": _smcalflow}
