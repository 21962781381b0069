"""The small words between pieces."""

from homebase.dates.reading import Reading
from homebase.dates.rules import Rules

rule = Rules("link")

_PREPOSITIONS = "on|at|in|of|for|by|before|due|deadline(?: is)?|during|over|the|this"
_FILLERS = (
    "around|ish|sharp|please|exactly|or so|on the dot|sometime|some time|anytime|any time|maybe"
    "|like|say|again|instead|just|only|then|all|whole|entire|repeats?|repeating|recurring|from now on"
    "|going forward|(?:later|earlier|sooner)(?: on)?(?= )|different (?:day|time)(?= )"
    "|a(?= [a-z]| [0-9]+ (?:minute|hour))"
    "|after all(?! the| of)|at least|with(?= breakfast| lunch| dinner)"
    "|continuously|regularly|indefinitely|ongoing|forever"
)


@rule(_PREPOSITIONS, "link")
@rule(_FILLERS, "link")
@rule("(?:at (?:the )?(?:very )?)?latest|at the earliest|no later than", "link")
def filler(reading: Reading) -> None:
    """These change nothing: a chore that is due by Friday is due on Friday."""


@rule("(?:starting|starts?|beginning|begins?|as of|effective)(?: from)?|from", "link")
@rule("(?:the )?1th (?:one|session|class|lesson)(?: is)?", "link")
def starting(reading: Reading) -> None:
    reading.at_end, reading.starting = False, True


@rule("(early|late)(?= tomorrow| tonight| this (?:morning|afternoon|evening)| (?:on )?[a-z]+day)", "link")
def early_or_late(reading: Reading, word: str) -> None:
    reading.stretch = word


@rule("since|so far", "link")
def since(reading: Reading) -> None:
    reading.since = True


@rule("between", "link")
def between(reading: Reading) -> None:
    reading.between = True


@rule("and", "link")
def also(reading: Reading) -> None:
    reading.at_end |= reading.between and reading.start.names_a_day


@rule("to|-", "link")
def to(reading: Reading) -> None:
    """A range in "Monday to Friday", but only a preposition in "move it to Friday"."""
    reading.at_end |= reading.start.names_a_day


@rule("(?:up )?until|through|up to|ending|ends", "link")
def until(reading: Reading) -> None:
    # An event that is put off "until Friday" moves to Friday.
    reading.at_end = bool(reading.start.names_a_day or reading.every or not reading.anchor)
