"""Names that would be misread word by word, which is why they go first.

A compound holds a word of the lexicon: "the permission slip", "family dinner", "book club". An apposition
is a loose name and then an exact one, which is kept: "the little ones (Leo and Nora)".
"""

from dataclasses import replace

from homebase.authority.rules.english import nouns
from homebase.authority.rules.english.remarks import TIME
from homebase.authority.rules.english.tokens import (
    Rules,
    Token,
    Tokens,
    become,
    has,
    merged,
    of,
    only_for,
    only_if,
    spans,
)
from homebase.common.text import fold, stems

NAMES = "PEOPLE:named ((COMMA|AND|OR)+ PEOPLE:named)*"
_DESCRIPTION = "(NUMBER:word? WORD{1,2} NUMBER:word? (IT|PEOPLE:kids)? | NUMBER:word? PEOPLE:kids/adults)"
_OCCASION = "(DURING|ON|FOR|AT|IN|COMPARE:over)? (WORD|PEOPLE:named|REST) (WORD|UNIT|PART){0,2}"
_CLOSE = "(COMMA|(?=$|STOP|DASH))"


def names(tokens: Tokens) -> Rules:
    has_another_verb = has(tokens, "VERB:move/rebook/cancel")
    return (
        ("OWNER (?=CONSENT|DECISION|NOUN:message/order)", _with_an_apostrophe),
        ("OWNER", become("WORD")),
        ("(?<!PEOPLE|POSS|THEIR) CONSENT:noun (?=WORD)", only_for("permission", become("WORD:definite"))),
        ("CONSENT:noun WORD", _a_form),
        ("PEOPLE:adults/home WORD", _named_for_a_group),
        (
            "(^|(?<=COMMA|VERB|EXCEPT|BUT)) VERB:book (?=WORD)"
            "| (?<=WORD:definite) VERB:change (?!WORD|NOUN|ANY|IT)",
            only_if(has_another_verb, _as_a_noun),
        ),
        (f"{_DESCRIPTION} (COMMA|DASH) {NAMES} (DASH|{_CLOSE})", _exact_names),
        (f"{NAMES} COMMA NUMBER:word? WORD{{1,2}} IT? {_CLOSE}", _exact_names),
        (f"THEIR WORD {NAMES}", _exact_names),
        ("PEOPLE:named COMMA PEOPLE:named (COMMA (?!(AND|OR)? PEOPLE)|(?=$|STOP))", _twice_named),
        # "Spring break (March 22 to 26)" and "after bedtime (8:30pm)".
        (f"{_OCCASION} (COMMA|DASH) {TIME} {_CLOSE}", _times),
    )


def _with_an_apostrophe(run: Tokens) -> Tokens:
    """Read "needs sams ok"."""
    return [replace(run[0], kind="PEOPLE"), Token("POSS", "")]


def _a_form(run: Tokens) -> Tokens | None:
    """Even "Leo's permission slip" is not Leo's to give."""
    return [merged(run[:1], "WORD", "definite"), run[1]] if run[1].says("slip", "form") else None


def _named_for_a_group(run: Tokens) -> Tokens | None:
    """A "family dinner" is titled so, but "the family photos" are filed as photos."""
    group, word = fold(run[0].text), set(stems(run[1].text))
    if group in {"family", "parent"} and word <= nouns.EVENTS:
        return [merged(run[:1], "WORD", "definite"), run[1]]
    return [replace(run[1], tag="definite")] if group == "family" and word <= nouns.FILES else None


def _as_a_noun(run: Tokens) -> Token | None:
    return merged(run, "WORD") if fold(run[0].text) in {"book", "change"} else None


def _words(run: Tokens, *kinds: str) -> set[str]:
    return {stem for token in of(run, *kinds) for stem in stems(token.text)}


def _exact_names(run: Tokens) -> Tokens | None:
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
