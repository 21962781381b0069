"""Rewordings of a sentence that was not understood, nearest first. The caller keeps one that compiles."""

import re
from collections.abc import Iterator
from functools import lru_cache, partial

from rapidfuzz import fuzz, process
from rapidfuzz.distance import OSA, Hamming

from homebase.authority.rules.ambiguities import in_own_words
from homebase.authority.rules.english import Lexer
from homebase.authority.rules.english.nouns import HEDGES, NEVER_THINGS, OCCASIONS, VAGUE
from homebase.authority.rules.english.things import familiar
from homebase.authority.rules.english.tokens import has, of
from homebase.authority.rules.meaning import NotUnderstood, Pinned
from homebase.authority.rules.sketch import is_advice, sketches
from homebase.common.text import capitalised, stems
from homebase.household.model import Household

_BARE_HOUR = re.compile(r"(?i)\b(before|after|past|until|by) (?!12)(\d{1,2}(?::\d\d)?)\b(?! ?[ap]\.?m|:)")
_BREAK = re.compile(r"(?<![ap]\.m)[.;!] ")
_ORDINARY = NEVER_THINGS | VAGUE | HEDGES | OCCASIONS
_SOUNDS = ((r"ch|ck|k", "c"), (r"ight", "ite"), (r"ph", "f"), (r"(\w)\1", r"\1"))


def rewordings(text: str, problem: NotUnderstood, lexer: Lexer, household: Household) -> Iterator[str]:
    text = in_own_words(_without_advice(text, lexer))
    if not isinstance(problem, Pinned):
        for spelling in dict.fromkeys((text, _respelled(text, lexer, household))):
            yield from _completions(spelling, lexer)
    yield from sketches(lexer(text), lexer, household, pinned=isinstance(problem, Pinned))


def _completions(text: str, lexer: Lexer) -> Iterator[str]:
    """The sentence, and the sentence with what it left open filled in."""
    tokens = lexer(text)
    yield text
    is_a_ban = has(tokens, "NOT") and not has(tokens, "EXCEPT|BUT|ENDS")
    yield _BARE_HOUR.sub(partial(_with_meridiem, is_a_ban=is_a_ban), text)
    # "Can text until 9pm" sets a limit. It does not waive a yes.
    if has(tokens, "MAY") and not has(tokens, "NOT|APPROVAL|CONSENT|ASK|UNTIL|BEFORE|UPTO|IF"):
        yield f"{text.rstrip('.')} without asking."


def _without_advice(text: str, lexer: Lexer) -> str:
    parts = _BREAK.split(text)
    kept = [part for part in parts if not is_advice(lexer(part))]
    if len(kept) in (0, len(parts)):
        return text
    return " ".join(f"{capitalised(part.rstrip('.!'))}." for part in kept)


def _respelled(text: str, lexer: Lexer, household: Household) -> str:
    by_sound = _by_sound(lexer)
    for word in of(lexer(text), "WORD"):
        typed = word.text.lower()
        known = set(stems(typed))
        if word.tag == "quoted" or familiar(known, household) or known & _ORDINARY:
            continue
        match = process.extractOne(_sound(typed), list(by_sound), scorer=fuzz.ratio, score_cutoff=80)
        if match and not _is_another_word(typed, meant := by_sound[match[0]]):
            text = re.sub(
                rf"\b{re.escape(word.text)}\b", meant.title() if word.text.istitle() else meant, text
            )
    return text


@lru_cache(maxsize=4)
def _by_sound(lexer: Lexer) -> dict[str, str]:
    return {_sound(word): word for word in reversed(lexer.vocabulary)}


def _sound(word: str) -> str:
    for spelling, sound in _SOUNDS:
        word = re.sub(spelling, sound, word)
    return word


def _is_another_word(typed: str, meant: str) -> bool:
    """Typists drop, double or swap a letter. Any other change, as in "shipping", may well be meant."""
    slipped, right = _sound(typed), _sound(meant)
    is_one_for_another = len(typed) == len(meant) and Hamming.distance(typed, meant) == 1
    return is_one_for_another or slipped[0] != right[0] or OSA.distance(slipped, right) > 1


def _with_meridiem(match: re.Match[str], *, is_a_ban: bool) -> str:
    """Nothing is banned "before 8" in the evening, and nothing has to end "before 8" in the morning."""
    early = is_a_ban and match[1].lower() in ("before", "until") and int(match[2].split(":")[0]) >= 6
    return f"{match[0]}{'am' if early else 'pm'}"
