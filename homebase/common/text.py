"""Small helpers for people's text: making it safe to show, comparing it and listing it."""

import re
import unicodedata
from collections.abc import Iterable
from functools import lru_cache

_LONGEST_NAME = 40
_NOT_ASCII = re.compile(r"[^\x00-\x7f]")
_ESCAPE_SEQUENCE = re.compile(r"\x1b(?:\[[0-?]*[ -/]*[@-~]|\][^\x07\x1b]*(?:\x07|\x1b\\))")
# Zero-width spaces, soft hyphens, and marks that reorder a line. Pasted text brings them along unseen.
INVISIBLE = re.compile("[\xad\u061c\u180e\u200b\u200e\u200f\u202a-\u202e\u2060-\u2069\ufeff]")
# A joiner has work to do only inside an emoji or a word of a script such as Persian.
IDLE_JOINER = re.compile(
    r"[\u200c\u200d](?:(?<![^\0-\x7f\s\u200c\u200d].)|(?![^\0-\x7f\s\u200c\u200d]))", re.DOTALL
)
# Controls and lone surrogates. Tab and newline stay.
_CONTROL = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\ud800-\udfff]")
_ODD_SPACE = re.compile("[\xa0\u2000-\u200a\u202f\u205f\u3000]")


def clean(text: str) -> str:
    """Drop whatever a terminal would obey or hide instead of show."""
    if text.isascii() and text.isprintable():
        return text
    return visible(_CONTROL.sub("", _ESCAPE_SEQUENCE.sub("", text)))


def visible(text: str) -> str:
    return IDLE_JOINER.sub("", INVISIBLE.sub("", text))


def plain_spaces(text: str) -> str:
    """With an ordinary space for each non-breaking, thin or wide one."""
    return _ODD_SPACE.sub(" ", text)


def as_it_looks(text: str) -> str:
    """One spelling for texts that nobody could tell apart on a screen."""
    return text if text.isascii() else unicodedata.normalize("NFC", plain_spaces(visible(text)))


def lines_of(text: str) -> list[str]:
    """Cut at the line ends of any system. `splitlines` also cuts at characters that editors do not."""
    return re.split(r"\r{0,2}\n|\r", text)


def one_line(text: str) -> str:
    return " ".join(clean(text).split())


def shorten(text: str, width: int = 60) -> str:
    line = one_line(text)
    return line if len(line) <= width else line[: width - 1].rstrip() + "…"


def fold(text: str) -> str:
    """The form in which names are compared: no case, accents or curly apostrophes."""
    return _fold_name(text) if len(text) <= _LONGEST_NAME else _fold(text)


def _fold(text: str) -> str:
    letters = unicodedata.normalize("NFKD", one_line(text).replace("’", "'")).casefold()
    return _NOT_ASCII.sub(lambda found: "" if unicodedata.combining(found[0]) else found[0], letters)


_fold_name = lru_cache(maxsize=4096)(_fold)  # one verdict compares the same few names hundreds of times


def singular(word: str) -> str:
    """A stem that a noun shares with its plural. It is for comparing, and need not be a word."""
    if len(word) > 3 and word.endswith("s") and not word.endswith(("ss", "us")):
        word = word[:-1]
    if len(word) > 3 and word.endswith("ve"):
        return word[:-2] + "f"
    if len(word) > 3 and word.endswith("e"):
        word = word[:-1]
    return word[:-1] + "i" if len(word) > 2 and word.endswith("y") else word


def stems(text: str) -> list[str]:
    """The words of `text`, such that "Mia's Cookies" and "mia cookie" compare equal."""
    return [singular(word) for word in re.findall(r"[^\W_]+", re.sub(r"'s\b|'", "", fold(text)))]


def listed(words: Iterable[str], conjunction: str = "and") -> str:
    """Join as in a sentence: "Mia, Leo and Nora"."""
    *most, last = list(words) or [""]
    return f"{', '.join(most)} {conjunction} {last}" if most else last


def counted(count: int, noun: str) -> str:
    return f"{count} {noun}" if count == 1 else f"{count} {noun}s"


def capitalised(text: str) -> str:
    return text[:1].upper() + text[1:]
