"""Numbers written as words."""

import re

_SMALL = (
    "zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen "
    "seventeen eighteen nineteen"
)
_TENS = "twenty thirty forty fifty sixty seventy eighty ninety"
_ORDINALS = (
    "first second third fourth fifth sixth seventh eighth ninth tenth eleventh twelfth thirteenth fourteenth "
    "fifteenth sixteenth seventeenth eighteenth nineteenth twentieth"
)
TENS = dict(zip(_TENS.split(), range(20, 100, 10), strict=True)) | {"fourty": 40, "ninty": 90}
CARDINALS = {word: value for value, word in enumerate(_SMALL.split())} | TENS
ORDINALS = {word: value for value, word in enumerate(_ORDINALS.split(), 1)}
ORDINALS |= {"thirtieth": 30, "eigth": 8, "nineth": 9, "twelth": 12, "twelveth": 12}

_ALONE = {"a": 1, "an": 1, "single": 1, "no": 0, "none": 0, "half": 0.5, "quarter": 0.25}
_GROUPS = {"thousand": 1000, "hundred": 100, "dozen": 12, "couple": 2, "pair": 2}
_FRACTIONS = {"½": " 1/2", "¼": " 1/4", "¾": " 3/4"}


def read_number(words: str) -> float | None:
    """The value of "12", "1.5", "twenty-one" or "half a dozen". None unless all of it is one number."""
    text = re.sub(r"(?<=[a-z])-(?=[a-z])", " ", words.lower().translate(str.maketrans(_FRACTIONS)))
    said = text.split()
    return _value(said[:-1] if said[-1:] == ["of"] else said) if len(said) <= 12 else None


def _value(words: list[str]) -> float | None:
    match words:
        case [word] if word in _ALONE or word in CARDINALS:
            return float(_ALONE[word] if word in _ALONE else CARDINALS[word])
        case [word] if re.fullmatch(r"([0-9]{1,9}|[0-9]{1,3}(,[0-9]{3}){1,2})(\.[0-9]+)?|\.[0-9]+", word):
            return float(word.replace(",", ""))
        case [word] if re.fullmatch("[0-9]/[1-9]", word):
            return int(word[0]) / int(word[2])
        case [whole, part] if re.fullmatch("[0-9]{1,9} [0-9]/[1-9]", f"{whole} {part}"):
            return int(whole) + int(part[0]) / int(part[2])
        case [tens, unit] if tens in TENS and 0 < CARDINALS.get(unit, 0) < 10:
            return float(TENS[tens] + CARDINALS[unit])
        case ["a", "half" | "quarter" | "single" as word] | ["half" | "quarter" as word, "a" | "an"]:
            return float(_ALONE[word])
        case [*whole_words, "and", "a", "half"] if whole_words and whole_words[-1] not in _GROUPS:
            count = _value(whole_words)
            return None if count is None else count + 0.5
    return _grouped(words)


def _grouped(words: list[str]) -> float | None:
    """ "Two dozen", "a couple hundred", "a hundred and five"."""
    group = next((group for group in _GROUPS if group in words), None)
    if group is None:
        return None
    size, at = _GROUPS[group], words.index(group)
    before, after = [word for word in words[:at] if word != "of"], words[at + 1 :]
    count = _value(before) if before else 1.0
    if not after:
        rest: float | None = 0
    elif after == ["and", "a", "half"]:
        rest = size / 2
    else:
        rest = _value(after[1:] if after[0] == "and" else after) if size >= 100 else None
    return None if count is None or rest is None or rest >= size else count * size + rest
