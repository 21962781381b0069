"""Putting names for "me", "I", "we" and "us". A file has no author, so it must hold the names."""

import re
from collections.abc import Callable
from datetime import date

from homebase.authority.rules.book import read_one
from homebase.common.text import capitalised, fold, listed, one_line
from homebase.household.model import Household, Person

Reading = Callable[[str], str | None]  # a sentence's read-back, if it is understood

FIRST_PERSON = re.compile(r"(?i)\b(?:i|im|ive|me|my|mine|myself|we|us|our)\b")

_QUOTED = r"""["“][^"“”]+["”]|(?<!\w)['‘][^'‘’]+['’](?!\w)"""
# These only lead up to a rule: "I don't want the kids ordering". They are not about the author.
_PREAMBLE = (
    r"(?:['’]d|\s+would|\s+don['’]?t|\s+do\s+not|\s+never)?\s+"
    r"(?:want|like|rather|prefer|care|insist|mean|repeat|trust|expect)\b(?!\s+to\s+(?!see)|\s+(?:a|the)\s+(?:\w+\s+)?say)"
)
_VERBS = "say|approve|agree|ok|okay|sign|give|get|need|want|ask|decide|confirm|allow|make|order|work|sleep"
_IRREGULAR = {"am": "is", "have": "has", "do": "does", "don't": "doesn't", "haven't": "hasn't"}
_FOR_SHORT = {"mom": "mother", "mum": "mother", "dad": "father", "sis": "sister", "hubby": "husband"}
_CONTRACTED = {"m": "is", "ve": "has", "ll": "will", "d": "would"}
_SINGULAR = re.compile(
    rf"(?i){_QUOTED}|(?-i:\bMy\s+[A-Z][a-z])"  # My Little Pony is not the author's
    r"|\bmy(?P<space>\s+)(?P<owned>\w+(?:-\w+)*)|\b(?P<word>me|mine|myself)\b"
    rf"|(?P<joined>\band\s+)?\b(?P<i>i)\b(?![-./]\w)(?!{_PREAMBLE})"
    rf"(?:['’](?P<short>m|ve|ll|d)\b|(?P<gap>\s+)(?P<verb>am|have|do|don['’]t|haven['’]t|{_VERBS})(?![\w'’]))?"
)
_NO_APOSTROPHE = re.compile(rf"{_QUOTED}|\b[Ii](m|ve)\b(?= )")
_ONLY = re.compile(r"(?i)only\s+$")
_PLURAL = re.compile(
    rf"(?i){_QUOTED}|\b(?:(?P<both>(?:both|each|the\s+two)\s+of\s+us|(?:we|us)\s+both)"
    r"|(?P<either>(?:(?:one|either)\s+of\s+)?us|we)|(?P<our>our))\b(?!['’])"
)


def in_names(sentence: str, author: Person, household: Household, today: date) -> str:
    """The sentence as it is to be saved."""

    def reading(wording: str) -> str | None:
        rule = read_one(one_line(wording), household, today)
        return rule.reading if rule.understood else None

    relatives = {"kids": "the kids", "children": "the children", **author.relations}
    relatives |= {short: relatives[word] for short, word in _FOR_SHORT.items() if word in relatives}
    sentence = _NO_APOSTROPHE.sub(lambda found: f"I'{found[1]}" if found[1] else found[0], sentence)
    named = _singular(sentence, author.name, {fold(word): name for word, name in relatives.items()})
    # "With my name" is an idiom that has no form with a name. "I" and "my brother" must never go unnamed.
    is_idiom = re.fullmatch(r"(?i)(my names?)*", "".join(re.findall(r"(?i)\b(?:i|my\s+\w+)\b", sentence)))
    keep = is_idiom and not reading(named) and reading(sentence)
    return _plural(sentence if keep else named, household.adults, reading)


def _singular(sentence: str, author: str, relatives: dict[str, str]) -> str:
    def name(found: re.Match[str]) -> str:
        if found["owned"]:
            whose = relatives.get(fold(found["owned"]), f"{author}'s{found['space']}{found['owned']}")
            return capitalised(whose) if found[0][0].isupper() else whose
        if word := found["word"]:
            return {"me": author, "myself": "themself"}.get(word.lower(), f"{author}'s")
        if not found["i"]:
            return found[0]
        if found["short"]:
            return f"{found['joined'] or ''}{author} {_CONTRACTED[found['short'].lower()]}"
        verb = (found["verb"] or "").lower().replace("’", "'")
        if verb and not found["joined"]:
            verb = _IRREGULAR.get(verb, "okays" if verb == "ok" else f"{verb}s")
        return f"{found['joined'] or ''}{author}{found['gap'] or ''}{verb}"

    return _SINGULAR.sub(name, sentence)


def _plural(sentence: str, adults: tuple[str, ...], reading: Reading) -> str:
    """ "Us" is the adults. The "we" of "we don't shop on Sundays" binds the children too, and so stays."""
    both, either = listed(adults), listed(adults, "or")
    for found in reversed([found for found in _PLURAL.finditer(sentence) if found.lastgroup]):
        if found["both"] and len(adults) < 2:
            continue
        before, after = sentence[: found.start()], sentence[found.end() :]
        is_we = found[0].lower() == "we"
        for names in (
            [both] if found["both"] else [f"{either}'s"] if found["our"] else [*[both] * is_we, either]
        ):
            meant = reading(before + names + after)
            # A parent who says "only we can" or "we needn't ask" is not giving the children leave.
            allows = not before and (meant or "").startswith("Homebase may")
            if meant and (meant == reading(sentence) or (is_we and (allows or _ONLY.search(before)))):
                sentence = before + names + after
                break
    return sentence
