"""Spotting date phrases in a whole sentence."""

import re
from collections.abc import Iterator

from homebase.dates.grammar import Piece, pieces_of

# Dates that are also words or names. They need a preposition or a neighbour to count.
_ORDINARY = {"may", "march", "mar", "april", "june", "august", "jan", "sun", "sat", "wed", "mon", "dec"}
_ORDINARY |= {"annual", "tomo", "hour", "hours", "hr", "h"}
_DATE_PREPOSITIONS = {"on", "in", "by", "until", "before", "due", "during", "through", "starting"}
_CLOCK_MARKS = (
    r"[0-9]:[0-9]|[0-9] (?:am|pm)\b|oclock|\bnoon|midnight|(?:half|quarter) past|quarter (?:to|after)"
)
_CLOCK_MARKS += "|[0-9] in the (?:morning|afternoon|evening)"
_ANNOUNCED = (
    r"^(?:at|until|by|around|before|after|past|between|from) (?:around |half )?(?:1[0-2]|[0-9])\b"
    r"|\bat [0-9]"
    r"|\b(?:on|by|for|to|until|due|before|from) the [0-9]+th"
    r"|\b(?:in the|at|for the|to the) (?:morning|afternoon|evening|night|bedtime)|rest of|later today"
)
# What may follow a weak phrase. After any other word, "at 12" is an address and "the first" is a rank.
_FOLLOWERS = (
    r"\s*(?:$|[,.;:!?)]|(?:to|for|with|at|in|on|and|but|or|so|then|if|about|that|please|pls|instead|is|are"
    r"|i|we|because|when|called|saying|from|not|thanks|ish|sharp)\b)"
)
_RANKED = r"\s+(?:grade|birthday|anniversary|floor|street|st|ave|avenue|time|place|one|file|item|page)"
_LEADING = {"on", "at", "in", "for", "by", "before", "due", "during", "over", "the", "this", "to", "from"}
_LEADING |= {"until", "through", "between", "around", "starting", "all", "later"}
_TRAILING = {"ish", "sharp", "or so", "on the dot", "at the latest", "from now on"}


def find_when(text: str) -> list[tuple[int, int]]:
    """The character spans of the date phrases in `text`, with their prepositions. It errs towards none."""
    return [(run[0].start, run[-1].end) for run in _runs(text) if _is_about_time(run, text)]


def _runs(text: str) -> Iterator[list[Piece]]:
    """Stretches of known pieces within one sentence, without links that lead nowhere."""
    run: list[Piece] = []
    for piece in pieces_of(text):
        gap = text[run[-1].end : piece.start] if run else ""
        # The stop in "Jan. 5" or "a.m. tomorrow" ends no sentence.
        ends_sentence = re.search("[!?;:\n]", gap) or ("." in gap and text[piece.start].isupper())
        if piece.rule is None or ends_sentence:
            yield from _trimmed(run, text)
            run = []
        if piece.rule:
            run.append(piece)
    yield from _trimmed(run, text)


def _trimmed(run: list[Piece], text: str) -> Iterator[list[Piece]]:
    while run and (_dangles(run[-1]) or _counts_something(run[-1], text)):
        run = run[:-1]
    while run and _weight(run[0]) == "link" and run[0].words not in _LEADING and " " not in run[0].words:
        if run[0].words in {"mid", "early", "late"}:
            break
        run = run[1:]
    if run:
        yield run


def _weight(piece: Piece) -> str:
    return piece.rule.weight if piece.rule else "link"


def _dangles(piece: Piece) -> bool:
    return _weight(piece) == "link" and piece.words not in _TRAILING


def _counts_something(piece: Piece, text: str) -> bool:
    """The 2 in "tomorrow 2 dozen eggs" or "Friday for 2 people"."""
    return bool(re.fullmatch("(?:for )?[0-9]+", piece.words)) and not re.match(_FOLLOWERS, text[piece.end :])


def _is_about_time(run: list[Piece], text: str) -> bool:
    content = [piece for piece in run if _weight(piece) != "link"]
    sure = [piece for piece in content if _weight(piece) == "sure"]
    if any(text[piece.start : piece.end].lower().removesuffix("'s") not in _ORDINARY for piece in sure):
        return True
    words = " ".join(piece.words for piece in run)
    if re.search(_CLOCK_MARKS, words):
        return True
    if sure:
        introduced = run[0].words in _DATE_PREPOSITIONS and run[1].words != "the"
        return introduced or (len(content) > 1 and bool(re.search("[0-9]|morning|afternoon|night", words)))
    if re.search(r"\b[0-9]{1,2}(?:st|nd|rd|th)\b", text[run[0].start : run[-1].end]) and "the " in words:
        return not re.match(_RANKED, text[run[-1].end :], re.IGNORECASE)
    return bool(re.search(_ANNOUNCED, words) and re.match(_FOLLOWERS, text[run[-1].end :], re.IGNORECASE))
