"""Real phrases, cut, spliced and salted with what parsers trip on."""

import re
from pathlib import Path

from hypothesis import strategies as st

_TESTS = Path(__file__).parents[1]
AWKWARD = [
    *("0", "-1", "1e9", "99999999999999999999", "9" * 300, "1/0", "0.0.0", "2/30", "24:60", "$1,00", "nan"),
    *("²", "½", "٣", "①", "İ", "ß", "ﷺ", "é", "\u0301", "👩‍🔬", "\u200b", "\xa0", "\ud800", "\0", "\n", "\t"),
    *('"', "'", "“", "’s", "(", ")", "[/]", "*", "\\", "\\1", "%", "{0}", "..", "/", ",", ":", "-", "?", "@"),
    *("and", "or", "not", "to", "every", "until", "at", "the", "except", "0th", "9999-12-31", "0001-01-01"),
]
DATES = [
    "next friday at 3",
    "every other tuesday and thursday 4-5:30pm until june 3rd 2027",
    "the last day of february",
    "in 3 weeks for 90 minutes",
    "from 3/4 to 3/9 all day",
    "half past 4 the day after christmas",
    "every 2 months on the first monday, 6 times",
    "2 hours later same day",
    "a week from tomorrow morning",
    "every year on 29 feb for 10 years",
]


def _sentences(name):
    lines = (_TESTS / name).read_text(encoding="utf-8").splitlines()
    return [line for line in lines if line and line[0] not in "#="]


REQUESTS = _sentences("formats/requests.txt")
RULES = _sentences("rules/understood.txt")


def scramble(chance, phrases):
    words = chance.choice(phrases).split()
    for _ in range(chance.randint(1, 3)):
        at, other = chance.randint(0, len(words)), chance.choice(phrases).split()
        match chance.randrange(7):
            case 0:
                words[at:] = other[chance.randint(0, len(other)) :]
            case 1:
                words[at : at + 1] = [chance.choice(AWKWARD)]
            case 2:
                words[at : at + 1] = ["".join(words[at : at + 1]) + chance.choice(AWKWARD)]
            case 3:
                words[at:at] = words[at : at + chance.randint(1, 3)] * chance.choice([1, 1, 2, 30])
            case 4:
                words = [re.sub(r"\d+", lambda _: chance.choice(AWKWARD[:15]), word) for word in words]
            case 5:
                del words[at : at + chance.randint(1, 3)]
            case 6:
                words[at:at] = chance.choice(DATES).split()
    return " ".join(words)


def scrambled(phrases):
    return st.randoms(use_true_random=True).map(lambda chance: scramble(chance, phrases))
