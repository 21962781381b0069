"""Taking apart a phrase that cannot be read whole."""

import re
from typing import NamedTuple

from homebase.dates.grammar import Piece, pieces_of

_UNTIL = {"until", "up until", "through", "up to", "ending", "ends"}
_LEADING = {"day", "right", "after"}  # no rule reads these alone: "the day of", "right after"
_RELATION = re.compile(r"\b(?:before|after|of)$")


def parts_of(text: str) -> dict[str, str]:
    """The words by what they give: "day", "time", "length", "repeat" or "end".

    Words that no rule explains are left out, unless they stand within a part ("Friday or Saturday").
    """
    parts: dict[str, str] = {}
    last, between = "", list[Piece]()
    for piece in pieces_of(text):
        if piece.rule is None or piece.rule.kind == "link":
            between.append(piece)
            if piece.words in _UNTIL:
                parts.setdefault("end", "")
            continue
        said = {one.words for one in between}
        ending = said & _UNTIL or (last == "end" and said <= {"the", "of"})
        kind = "end" if ending and piece.rule.kind == "day" else piece.rule.kind
        while kind != last and any(one.rule is None for one in between):
            between.pop(0)
        parts[kind] = f"{parts.get(kind, '')} {text[[*between, piece][0].start : piece.end]}".strip()
        last, between = kind, []
    return parts


class FromEvent(NamedTuple):
    """ "At 7 | the night before | the recital"."""

    rest: str
    relation: str
    event: str


def from_event(text: str) -> FromEvent | None:
    """The phrase as a count from something that the grammar does not know, if it is one."""
    pieces = list(pieces_of(text))
    unknown = [at for at, piece in enumerate(pieces) if piece.rule is None and piece.words not in _LEADING]
    if not unknown and pieces and _RELATION.search(pieces[-1].words):  # "the night before" leaves it unsaid
        return FromEvent(text[: pieces[-1].start].strip(), text[pieces[-1].start : pieces[-1].end], "")
    relations = [piece for piece in pieces[: min(unknown, default=0)] if _RELATION.search(piece.words)]
    if not relations:
        return None
    relation = relations[-1]
    # A name may end in a word of the grammar ("pizza night"), but not in a date ("soccer on Friday").
    after = [piece for piece in pieces[unknown[-1] + 1 :] if not _in_a_name(piece)]
    end = after[0].start if after else len(text)
    days = [one for one in pieces[: unknown[0]] if one.start >= relation.end and not _in_a_name(one)]
    days = [one for one in days if one.rule and one.rule.kind == "day"]  # "Friday's game"
    start = days[-1].end if days else relation.end
    before = re.sub(r"(?i)\b(?:on )?(?:the )?day\s*$|\b(?:right|just)\s*$", "", text[: relation.start])
    return FromEvent(
        " ".join([*before.split(), *(text[one.start : one.end] for one in days), *text[end:].split()]),
        text[relation.start : relation.end],
        text[start:end].strip(" ,.!?"),
    )


def _in_a_name(piece: Piece) -> bool:
    return piece.words in {"day", "night", "evening", "breakfast", "lunch", "dinner", "week", "weekend"}
