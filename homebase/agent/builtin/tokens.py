"""Splitting text into words. Punctuation is a property of the next word, as people often omit it."""

import re
import unicodedata
from dataclasses import dataclass

from homebase.common.text import fold

# Accents and vowel signs are part of a word, though `\w` leaves them out.
_MARKS = "".join(mark for mark in map(chr, range(0x300, 0x3100)) if unicodedata.category(mark)[0] == "M")
_LETTERS = rf"[\w{_MARKS}]"
_TOKEN = re.compile(
    rf"""
      [ap]\.m\b\.?
    | w/(?:o\b)? | -{{1,2}}> | => | →
    | (?:mrs?|ms|dr|st)\.(?=\s)
    | (?:[~.]{{0,2}}/)?\w[\w-]{{0,60}}(?:[/@][\w.-]{{0,60}}\w|\.[a-z]{{2,4}}\b(?<!\.and))+/?  # paths, emails
    | (?<!\w)[a-z](?:\+\+?|\#)(?![\w+])  # C++, A+
    | [$€£]?\d+(?:[:.,]\d+)*{_LETTERS}*(?:['’]s)?
    | {_LETTERS}+(?:['’]{_LETTERS}+)*
    | [&+@]
    | [\u2600-\u27bf\U0001f000-\U0001faff][\u2600-\u27bf\U0001f000-\U0001faff\ufe0f\u200d]*  # emoji
    """,
    re.VERBOSE | re.IGNORECASE,
)
_QUOTATION = re.compile(r"""["“][^"“”]{1,500}["”]|(?<!\w)['‘]\w.{0,500}?['’](?!\w)""")
_PAUSES = (("?", "?"), (".!\n…", "."), (";", "."), (":=", ":"), (",", ","), ("(", "("), (")", ","))


@dataclass(frozen=True, slots=True)
class Token:
    start: int
    end: int
    plain: str  # folded, without apostrophes
    pause: str  # the punctuation before it, reduced to one mark
    capital: bool
    quoted: bool


def tokenize(text: str) -> list[Token]:
    quoted = {at for match in _QUOTATION.finditer(text) for at in range(*match.span())}
    tokens: list[Token] = []
    for match in _TOKEN.finditer(text):
        typed = match.group()
        pause = pause_in(text[tokens[-1].end : match.start()]) if tokens else ""
        plain = fold(typed).replace("'", "")
        if plain.endswith((".", ".m")):
            plain = plain.replace(".", "")
        tokens.append(Token(*match.span(), plain, pause, typed[0].isupper(), match.start() in quoted))
    return tokens


def pause_in(gap: str) -> str:
    if gap in (" ", "-"):
        return gap.strip().replace("-", "~")
    for marks, pause in _PAUSES:
        if any(mark in gap for mark in marks):
            return pause
    return "-" if any(dash in gap for dash in "-–—") else ""
