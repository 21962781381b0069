"""The words that get a label, and the pieces that the encoder is given for them."""

import re
import unicodedata
from dataclasses import dataclass
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from tokenizers import Tokenizer

MOST_PIECES = 512  # all the positions that the encoder has
# Accents and vowel signs are part of a word, though `\w` leaves them out.
_MARKS = "".join(mark for mark in map(chr, range(0x300, 0x1000)) if unicodedata.category(mark)[0] == "M")
_LETTERS = rf"[\w{_MARKS}]+"
_WORD = re.compile(
    rf"""
      [ap]\.m\b\.? | w/ | (?:mrs?|ms|dr|st)\.(?=\s)
    | (?<!\w)[a-z](?:\+\+?|[\#-])(?![\w+])  # C++, A-
    | (?:[$€£\#]|[~.]{{0,2}}/)?{_LETTERS}(?:(?:['’/@.-]|(?<=\d)[:,](?=\d)){_LETTERS})*[%/]?
    | [&+@]
    | [\u2600-\u27bf\U0001f000-\U0001faff][\u2600-\u27bf\U0001f000-\U0001faff\ufe0f\u200d]*  # emoji
    """,
    re.VERBOSE | re.IGNORECASE,
)
_PLAIN = str.maketrans("’‘“”", "''\"\"")


@dataclass(frozen=True)
class Encoded:
    """Punctuation is among the pieces, so the encoder sees it, but it is no word and has no label."""

    words: list[tuple[int, int]]  # where each lies in the text
    pieces: list[int]
    capitals: list[int]  # 1 for each piece that was typed with a capital, which the vocabulary has lost
    firsts: list[int]  # each word's first piece; words past `MOST_PIECES` have none


def encode(text: str, tokenizer: "Tokenizer") -> Encoded:
    encoding = tokenizer.encode(text.translate(_PLAIN))
    offsets = encoding.offsets[:MOST_PIECES]
    words, firsts, at = [match.span() for match in _WORD.finditer(text)], list[int](), 1
    for start, _ in words:
        while at < len(offsets) - 1 and offsets[at][1] <= start:
            at += 1
        if at == MOST_PIECES - 1:
            break
        firsts.append(at)
    capitals = [int(text[start:end][:1].isupper()) for start, end in offsets]
    return Encoded(words, encoding.ids[:MOST_PIECES], capitals, firsts)
