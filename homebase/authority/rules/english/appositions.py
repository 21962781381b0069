"""A loose name and then an exact one, as in "the little ones (Leo and Nora)". The exact one is kept."""

from homebase.authority.rules.english import nouns
from homebase.authority.rules.english.remarks import TIME
from homebase.authority.rules.english.tokens import Rules, Token, Tokens, has, of, spans
from homebase.common.text import stems

NAMES = "PEOPLE:named ((COMMA|AND|OR)+ PEOPLE:named)*"
_DESCRIPTION = "(NUMBER:word? WORD{1,2} NUMBER:word? (IT|PEOPLE:kids)? | NUMBER:word? PEOPLE:kids/adults)"
_OCCASION = "(DURING|ON|FOR|AT|IN|COMPARE:over)? (WORD|PEOPLE:named|REST) (WORD|UNIT|PART){0,2}"
_CLOSE = "(COMMA|(?=$|STOP|DASH))"


def _words(run: Tokens, *kinds: str) -> set[str]:
    return {stem for token in of(run, *kinds) for stem in stems(token.text)}


def _names(run: Tokens) -> Tokens | None:
    """Keep the names, so long as the other words do no more than describe them."""
    [(start, end)] = spans(run, NAMES)
    # "The kids, Tom and Ruth" is a list.
    is_a_list = (
        has(run, "PEOPLE:kids/adults COMMA")
        and not has(run, "^(NUMBER|WORD)")
        and not any(mark.text == "(" for mark in run)
    )
    return run[start:end] if _words(run, "WORD") <= nouns.KIN and not is_a_list else None


def _twice_named(run: Tokens) -> Token | None:
    return run[0] if run[0].value == run[2].value else None


def _times(run: Tokens) -> Tokens | None:
    cut = spans(run, "COMMA|DASH")[0][0]
    name, time = run[:cut], run[cut + 1 :]
    words = _words(name, "WORD", "PEOPLE")
    # "The school, 9am to 3pm" is a recipient and "lunch, noon to 1pm" a title, but not after "during".
    is_a_thing = has(name, "^FOR? (WORD|PEOPLE) $") and words <= nouns.EVENTS | nouns.GOODS | nouns.FILES
    return time if words <= nouns.OCCASIONS | nouns.HOURS and not is_a_thing else None


APPOSITIONS: Rules = (
    (f"{_DESCRIPTION} (COMMA|DASH) {NAMES} (DASH|{_CLOSE})", _names),
    (f"{NAMES} COMMA NUMBER:word? WORD{{1,2}} IT? {_CLOSE}", _names),
    (f"THEIR WORD {NAMES}", _names),
    ("PEOPLE:named COMMA PEOPLE:named (COMMA (?!(AND|OR)? PEOPLE)|(?=$|STOP))", _twice_named),
    # "Spring break (March 22 to 26)" and "after bedtime (8:30pm)".
    (f"{_OCCASION} (COMMA|DASH) {TIME} {_CLOSE}", _times),
)
