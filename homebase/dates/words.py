"""One spelling for each word, so that the grammar need not know about typos or number words."""

import re
from typing import NamedTuple

from homebase.common.numerals import CARDINALS, ORDINALS, TENS

WEEKDAYS = ("monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday")
MONTHS = (
    *("january", "february", "march", "april", "may", "june"),
    *("july", "august", "september", "october", "november", "december"),
)

_VARIANTS = {
    "monday": "mon mondy monady munday modnay mnday",
    "tuesday": "tu tue tues teusday tusday tuseday tuesdy tuesay tueday",
    "wednesday": "wed weds wendsday wensday wednsday wedensday wednesdy wedsday wenesday wendesday wedneday",
    "thursday": "thu thur thurs thrusday thurday thursdy thusday thirsday thurdsay thrus",
    "friday": "fri firday fridy friady frday fryday",
    "saturday": "sat saterday satuday saturdy staurday satruday sautrday",
    "sunday": "sun sundy sudnay sunady",
    "january": "jan janurary janaury",
    "february": "feb febuary feburary febrary",
    "march": "mar",
    "april": "apr",
    "june": "jun",
    "july": "jul",
    "august": "aug agust",
    "september": "sep sept septmber",
    "october": "oct",
    "november": "nov",
    "december": "dec decemeber",
    "today": "todays tday tdy 2day todya toady",
    "tomorrow": "tomorrows tomorow tommorow tommorrow tomorows tommorows tomorro tomoro tomorrw tomrrow "
    "tomorroe tmrw tmrws tmr tmw tmrow tmro tomoz tomo 2moro 2morrow",
    "yesterday": "yesterdays yest yday yesturday",
    "tonight": "tonights tn tonite tonigt tonihgt 2nite",
    "morning": "morn mornin morining moring",
    "afternoon": "arvo aft afternon afteroon",
    "evening": "evenin evning",
    "night": "nite nighttime",
    "noon": "midday noontime",
    "midnight": "midnite",
    "lunch": "lunchtime",
    "dinner": "dinnertime supper suppertime teatime",
    "minute": "minutes min mins minuts mintues",
    "hour": "hours hr hrs h",
    "day": "days",
    "week": "weeks wk wks weeek",
    "weekend": "wknd wkend weeknd",
    "fortnight": "fortnights",
    "month": "months mth mths mo mos",
    "year": "years yr yrs",
    "next": "nxt nex enxt",
    "coming": "upcoming",
    "this": "thsi",
    "the": "teh",
    "every": "each evry ever",
    "every day": "everyday daily",
    "every night": "nightly",
    "every week": "weekly",
    "every 2 week": "biweekly fortnightly",
    "every month": "monthly",
    "every 3 month": "quarterly",
    "every year": "yearly annually annual",
    "every other": "alternate alternating",
    "monday wednesday friday": "mwf",
    "monday - friday": "mf",
    "end of day": "eod cob",
    "all day": "allday",
    "day after tomorrow": "overmorrow",
    "until": "till til untill",
    "through": "thru",
    "to": "into onto",
    "before": "b4 beforehand prior",
    "rest": "remainder",
    "around": "approx approximately roughly about round abt ~",
    "please": "pls plz",
    "christmas": "xmas",
    "a": "an",
    "at": "@",
    "and": "& + n",
    "between": "btwn btw",
    "year to date": "ytd",
    "-": "– — −",
    "/": "\\",
}
_SPELLINGS = {variant: word for word, variants in _VARIANTS.items() for variant in variants.split()}

_WORD = r"""(?xi)
    [0-9]{4}\ ?(?P<iso>[-./\\])\ ?[0-9]{1,2}\ ?(?P=iso)\ ?[0-9]{1,2}(?![0-9])
  | [0-9]{1,2}\ ?(?P<mark>[-./\\])\ ?[0-9]{1,2}\ ?(?P=mark)\ ?[0-9]{4}(?![0-9])
  | [0-9]{1,2}-[0-9]{1,2}-[0-9]{2}(?![0-9:])
  | (?<![\w'‘’])['‘’][0-9]{2}(?![\w'’:])
  | \b(?:prior\ to|(?:in\ advance|ahead)\ of(?:\ (?:the\ )?time)?|in\ advance)\b
  | \b(?:2(?:day|nite|morr?ow?)|b4)\b
  | \b(?:0?[7-9]|1[0-9]|2[0-3])h[0-5][0-9]\b
  | [0-9]+(?:[:./][0-9]+)*(?:(?:st|nd|rd|th)\b|\ (?:nd|rd|th(?=\ of))\b|(?<=1)\ st\b(?!\.?\ ?[pv]))?
  | (?<=[0-9]),(?=\ ?(?:noon|[0-9]{1,2}(?::[0-9]{2})?(?:\ ?[ap]m)?)(?:,|\ and\b|\ &))
  | (?<![a-z])[ap]\.\ ?m\b\.? | (?<![a-z])[ap]\ m\b
  | \bo['’\ ]?\ ?clock
  | \b(?:week-end|bi-weekly|to-morrow|mid[-\ ](?:day|night)|m-f|m/w/f)\b
  | [^\W0-9_]+(?:['’]s\b)?
  | [^\s,.!?;:()"'‘’“”]
"""


class Word(NamedTuple):
    text: str
    start: int
    end: int


def words_of(text: str) -> list[Word]:
    """ "Thurs the twenty-first @ 3p" as "thursday the 21th at 3 pm". Every ordinal ends in "th"."""
    words: list[Word] = []
    typed = [Word(found[0].lower(), *found.span()) for found in re.finditer(_WORD, text)]
    typed = [word for at, word in enumerate(typed) if not _is_hyphen(typed, at)]
    for at, (word, start, end) in enumerate(typed):
        before = typed[at - 1] if at else Word("", -1, -1)
        after = typed[at + 1].text if at + 1 < len(typed) else ""
        unit = CARDINALS.get(word) or ORDINALS.get(word, 0)
        if (
            word in {"full", "whole"}
            and before.text in {"a", "one", "1"}
            and after in {"week", "month", "hour"}
        ):
            continue  # "back a whole week"
        if word == ",":  # it joins times in "8, 12 and 4", but not in "May 8, 12 and 4"
            if re.fullmatch("[0-9]{1,2}(?::[0-9]{2})?", before.text) and words[-2:][0].text not in MONTHS:
                words.append(Word("and", start, end))
        elif before.text in TENS and 0 < unit < 10:
            number = f"{TENS[before.text] + unit}{'th' if word in ORDINALS else ''}"
            words[-1] = Word(number, before.start, end)
        else:
            touching = before.end == start and before.text[-1].isdigit()
            spelled = _in_context(before.text, word, after, touching) or _spelled(word)
            words += (Word(part, start, end) for part in spelled.split())
    return words


def _is_hyphen(typed: list[Word], at: int) -> bool:
    """Whether this dash holds one idea together ("twenty-one", "90-minute") instead of making a range."""
    if typed[at].text != "-" or not 0 < at < len(typed) - 1:
        return False
    before, after = typed[at - 1].text, _spelled(typed[at + 1].text)
    if before in CARDINALS and after.removesuffix("th").isdigit():
        return before in TENS or typed[at + 1].text in {*TENS, "fifteen"}
    joins_next = before in {"mid", "half", "quarter", "all", "after", "every"}
    return joins_next or after in {"minute", "hour", "day", "week", "month", "ish"}


def _in_context(before: str, word: str, after: str, touching: bool) -> str | None:
    """The spelling of a word that means something else elsewhere."""
    if touching and word in {"a", "p", "m", "t"}:
        return {"a": "am", "p": "pm", "m": "minute", "t": "at"}[word]
    if word in {"h", "hrs", "hours"} and re.fullmatch("[0-9]{2}:?[0-9]{2}", before):  # "1600 hours"
        return "oclock"
    if word == "th" and not before[-1:].isdigit():
        return "thursday"
    if word == "another" and _spelled(after or word) in {"hour", "day", "week", "month", "year"}:
        return "another a"
    # "At ten to six" is 5:50, though "ten to six" and "at 10 to 6" are ranges.
    if before == "at" and word in {"five", "ten"} and after == "to":
        return f"{CARDINALS[word]} minute"
    # "Next Fridays game" lacks an apostrophe; it does not repeat.
    if before in {"this", "next", "last", "coming"} and word.endswith(("days", "ings", "ends", "noons")):
        return word[:-1]
    return None


def full_year(digits: str) -> str:
    return digits if len(digits) != 2 else f"{19 if int(digits) >= 70 else 20}{digits}"


def _spelled(word: str) -> str:
    if word[0] in "'‘’":
        return full_year(word[1:])
    if word.startswith(("prior ", "in advance", "ahead of")):
        return "before"
    if word[0].isdigit():
        word = re.sub("h(?=[0-9])", ":", word).replace(" ", "").replace("\\", "/")
    word = word.replace("’", "'").removesuffix("'s")
    bare = re.sub(r"[-./' ]", "", word)
    if bare in {"am", "pm", "oclock", "weekend", "biweekly", "tomorrow", "midday", "midnight", "mf", "mwf"}:
        word = bare
    if word in CARDINALS:
        return str(CARDINALS[word])
    if word in ORDINALS:
        return f"{ORDINALS[word]}th"
    if word.endswith("ish") and word[:-3] in {*CARDINALS, "noon"}:
        return f"{_spelled(word[:-3])} ish"
    if word[0].isdigit() and word.endswith(("st", "nd", "rd")):
        return f"{word[:-2]}th"
    if word.endswith("days") and _SPELLINGS.get(word[:-1]) in WEEKDAYS:
        return f"{_SPELLINGS[word[:-1]]}s"
    return _SPELLINGS.get(word, word)
