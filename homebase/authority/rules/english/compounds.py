"""Words of the lexicon that are only part of a name: "the permission slip", "family dinner", "book club".

These go first, or a later stage would find an approval, a person or a verb in them.
"""

from dataclasses import replace

from homebase.authority.rules.english import nouns
from homebase.authority.rules.english.tokens import (
    Rules,
    Token,
    Tokens,
    become,
    has,
    merged,
    only_for,
    only_if,
)
from homebase.common.text import fold, stems


def compounds(tokens: Tokens) -> Rules:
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
