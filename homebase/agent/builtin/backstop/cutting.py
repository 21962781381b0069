"""Giving words that the models left inside other clauses a clause of their own."""

from collections.abc import Callable, Iterable
from dataclasses import replace

from homebase.agent.builtin.reading import Part
from homebase.agent.labels import CHANGES


def cut_out(parts: list[Part], pieces: Iterable[Part], understand: Callable[[range], Part]) -> list[Part]:
    """`parts` with each piece in place of the words that it covers. Of two that overlap, the first wins."""
    taken: set[int] = set()
    for piece in pieces:
        if taken.isdisjoint(piece.span):
            taken.update(piece.span)
            rest = [left for part in parts for left in _without(part, piece.span, understand)]
            parts = sorted([*rest, piece], key=lambda part: part.span.start)
    return parts


def _without(part: Part, cut: range, understand: Callable[[range], Part]) -> list[Part]:
    span = part.span
    if cut.stop <= span.start or span.stop <= cut.start:
        return [part]
    sides = [side for side in (range(span.start, cut.start), range(cut.stop, span.stop)) if side]
    # What remains of a refusal or a deferral must not be read afresh as a command.
    if part.intent in ("withhold", "retract", "defer"):
        return [Part(side, "remark" if part.intent == "defer" else part.intent) for side in sides]
    left = [understand(side) for side in sides]
    return [one if part.intent in CHANGES else replace(one, sure=False) for one in left]
