"""Names, groups and lists of people. What part they play is settled later, in `roles`."""

from dataclasses import dataclass, replace
from functools import reduce
from operator import or_
from typing import Self

from homebase.authority.rules.english.tokens import (
    Token,
    Tokens,
    apply,
    become,
    drop,
    has,
    merged,
    of,
    only_if,
    recast,
    spans,
    values,
)
from homebase.authority.rules.meaning import NotUnderstood
from homebase.household.model import Household

MODAL = "(MAY|MUST|NEED|NOT)"


@dataclass(frozen=True)
class People:
    """These people; or, inverted, everyone in the world but these."""

    names: tuple[str, ...]
    inverted: bool = False

    def __contains__(self, name: str) -> bool:
        return (name in self.names) != self.inverted

    def __or__(self, other: Self) -> "People":
        inverted = self.inverted or other.inverted
        named = dict.fromkeys((*self.names, *other.names))
        return People(tuple(n for n in named if (n in self or n in other) != inverted), inverted)

    def covers(self, other: Self) -> bool:
        return (self.inverted or not other.inverted) and all(
            name in self for name in (*self.names, *other.names) if name in other
        )

    def members(self, household: Household) -> tuple[str, ...]:
        return tuple(person.name for person in household.people if person.name in self)


ANYONE = People((), inverted=True)


def groups(tokens: Tokens, household: Household) -> Tokens:
    members = tuple(person.name for person in household.people)
    by_tag = {
        **dict.fromkeys(("adults", "one", "both", "other", "us"), People(household.adults)),
        **dict.fromkeys(("kids", "siblings"), People(household.children)),
        "anyone": ANYONE,
        "we": People(members),
        "home": People(members),
        "outside": People(members, inverted=True),
        "strangers": People(tuple(entry.name for entry in household.everyone), inverted=True),
    }

    def group(run: Tokens) -> Token:
        return merged(run, "PEOPLE", run[0].tag, run[0].value or by_tag[run[0].tag])

    tokens = apply(
        tokens,
        [
            ("(?!PEOPLE:mutual) PEOPLE", group),
            ("PEOPLE ((AND|OR) PEOPLE)* ((?!PEOPLE) _)* PEOPLE:mutual", _mutual),
            ("PEOPLE:mutual", _with_a_group),
            ("THEIR (?=PEOPLE)", drop),
        ],
    )
    return apply(
        _with_statements_parted(tokens),
        [
            ("(?<=PEOPLE) POSS (?=(AND|OR) PEOPLE POSS)", drop),
            (
                "PEOPLE COMMA? AND ONLY PEOPLE COMMA?",
                lambda run: of(run, "ONLY", "PEOPLE")[1:] if len(set(values(run, "PEOPLE"))) == 1 else None,
            ),
            ("(?<=PEOPLE) ALONE (?=MAY|VERB|NOUN)", become("ONLY:after")),
            ("(?<=PEOPLE) BOTH (?=MAY NOT? NOUN:spend|BE LIMIT|GET)", become("POOLED")),
            ("IT BE PEOPLE THAT (?=DECIDES|CONSENT|MUST)", lambda run: run[2]),
            ("(?<=IT BE PEOPLE) ASK (?=COMMA|STOP|$)", become("DOES")),
            ("(?<=PEOPLE) POSS (?=NOT|MAY)", become("BE")),
            ("(?<=TO PEOPLE OR|TO PEOPLE AND) TO (?=PEOPLE)", drop),
            ("BOTH? PEOPLE (COMMA PEOPLE)* (COMMA? (AND|OR) PEOPLE)+", _list),
            # After a "not", "by Mia alone" means without a parent.
            (
                "(?<=(BY|FROM|FOR|TO) PEOPLE) ALONE",
                only_if(not has(tokens, "NOT|LEAVE"), become("ONLY:after")),
            ),
            ("PEOPLE:anyone (THAT BE|BE) NOT (?=PEOPLE)", lambda run: [run[0], merged(run[1:], "EXCEPT")]),
            (
                "(?<=PEOPLE:anyone/kids/adults/home/outside|ANY|ANYTIME) BUT (?=PEOPLE|WORD|COND|TO|SELF)",
                _but_as_except,
            ),
            ("(?<=^NOUN) BUT (?=WORD+ (MAY|MUST|NEED|BE))", _but_as_except),
            (
                "BUT (?=PEOPLE ($|STOP))",
                lambda run: _but_as_except(run) if has(tokens, "PEOPLE:anyone") else None,
            ),
            # Homebase acts on behalf of whoever asks.
            (
                "ON PEOPLE POSS NAME",
                only_if(not has(tokens, "NOUN:message|VERB:send/write"), recast("BY", 1)),
            ),
            ("(IN|ON|COMPARE:under) PEOPLE POSS OWN? NAME", recast("AS", 1)),
            ("PEOPLE:anyone ELSE | ELSE PEOPLE:anyone", lambda run: merged(run, "PEOPLE", "else", ANYONE)),
            ("ELSE PEOPLE:kids/adults", lambda run: merged(run, "PEOPLE", "else", run[-1].value)),
            ("(?<=PEOPLE:anyone) THAT (?!NOT)", drop),
            ("COMMA? PEOPLE COMMA? EXEMPT", lambda run: [merged(run[-1:], "EXCEPT"), *of(run, "PEOPLE")]),
        ],
    )


def _mutual(run: Tokens) -> Tokens:
    """Make "each other" stand for whoever was just named."""
    before = [group for group in values(run[:-1], "PEOPLE") if group]
    return [*run[:-1], replace(run[-1], value=reduce(or_, before) if before else None)]


def _with_a_group(run: Tokens) -> Token:
    if run[0].value is None or run[0].value.inverted:
        raise NotUnderstood.at(run[0].text)
    return run[0]


def _list(run: Tokens) -> Token:
    union = reduce(or_, values(run, "PEOPLE"))
    joiner = "mixed" if of(run, "AND") and of(run, "OR") else "and" if of(run, "AND") else "or"
    plain = all(token.tag == "named" for token in of(run, "PEOPLE")) or joiner == "or"
    return merged(run, "PEOPLE", joiner if plain else "mixed", union)


def _with_statements_parted(tokens: Tokens) -> Tokens:
    """Keep apart people who only seem to form a list: "Mia can't text Leo and Leo can't text Mia"."""
    parted = list(tokens)
    for start, end in spans(
        tokens, f"(?<=PEOPLE|ANY) COMMA? (AND|BUT) (?=PEOPLE ((AND|OR) PEOPLE)? {MODAL})"
    ):
        if has(tokens[:start], f"{MODAL} (?!PEOPLE) ((?!STOP|DASH|COMMA|BUT|IF|BEFORE) _)* $"):
            parted[end - 1] = Token(
                "BUT" if tokens[end - 1].kind == "BUT" else "JOIN", tokens[end - 1].text, "joins"
            )
    # "Before anyone texts Leo, Dana and Sam must agree": the first comma closes the opening clause.
    opening = (
        f"^(IF|BEFORE|TO|FOR) ((?!COMMA) _)* PEOPLE COMMA (?=PEOPLE (AND|OR) PEOPLE (BOTH|CONSENT|{MODAL}))"
    )
    for _, end in spans(tokens, opening):
        parted[end - 1] = Token("DASH", ",")
    return parted


def _but_as_except(run: Tokens) -> Token | None:
    return None if run[0].tag == "joins" else merged(run, "EXCEPT")
