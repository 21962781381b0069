"""Turns of phrase, reduced to the plain negations, verbs and nouns that they stand for."""

from homebase.authority.rules.english.tokens import (
    Builder,
    Token,
    Tokens,
    apply,
    become,
    drop,
    has,
    keep,
    merged,
    named,
    of,
    only_for,
    only_if,
    recast,
    values,
)

_WITHIN = "((?!STOP|DASH|BUT|VERB|OFF|DONE|CLEAR|ALONE|OUT) _)*"


def idioms(tokens: Tokens) -> Tokens:
    def given(pattern: str, build: Builder) -> Builder:
        return only_if(has(tokens, pattern), build)

    return apply(
        tokens,
        [
            ("SHOPPING", become("NOUN:order")),
            ("NEW (?=NOUN:event/task/routine/file/order|VERB:book)", become("VERB:add")),
            ("NEW", given("NOUN:calendar/shopping|VERB:book", become("VERB:add"))),
            ("VERB:rebook (?=NOUN:setting)", become("VERB:change")),  # "change the time of the briefing"
            ("NEW (?=NOUN:setting)", become("VERB:change")),
            ("VERB:change", given("VERB:change NOUN:task/routine", only_for("set", become("VERB:add")))),
            ("DISTURB (?=PEOPLE _* WITH NOUN:message)", become("VERB:send")),
            ("WITH (?=NOUN:message)", given("DISTURB", drop)),
            ("DISTURB (?=PEOPLE) | (?<=BE) DISTURB", become("NOUN:message")),
            ("(?<=NOUN:message) OF (?=PEOPLE)", become("TO")),
            ("LIMIT (?=PEOPLE)", given("NOUN:message", only_for("limited to", become("ONLY TO")))),
            ("(?<=BE) LIMIT (?=PEOPLE)", only_for("limited to", become("ONLY BY"))),
            ("(?<=NOUN:message PEOPLE BE ONLY) TO", become("BY")),  # "texting Tom is limited to adults"
            ("HOWMANY WORD+ (PEOPLE:we HAVE | BE LEAVE)", _pantry_count),
            # Prohibitions that never say "no".
            ("BE (OFF (?=FOR|COND|$|STOP) | DONE (?=NOUN:message/order|VERB:send))", become("NOT:ban")),
            ("MUST WAIT (?=$|STOP)", given("COND:days/nights/hours/time/loose", become("NOT:ban"))),
            ("WAIT (?=NOUN:message/order)", given("COND:hours/dates", become("NOT:ban"))),
            ("FOR UNIT (?=$|STOP)", given("COND:hours _* (NOT:ban|BE DONE)", drop)),  # "done for the day"
            ("(?<=NOUN:calendar/shopping) (VERB:take|CONSENT:verb) (?=NOT:no)", drop),
            (
                "ONLY VERB:read (?=NOUN:calendar/shopping/pantry/setting ($|STOP|COMMA|DASH))",
                become("NOT VERB:touch"),
            ),
            (
                "OUTSIDE (?=(WORD+|PEOPLE:named) NOUN:folder) | (?<=NOUN:file) OUTSIDE (?=WORD)",
                become("EXCEPT IN"),
            ),
            ("NOUN CLEAR UNIT", _free_of),
            ("NOUN CLEAR", only_if(not has(tokens, "KEEP|LEAVE"), _free_of)),
            ("HAVE NOT:no (?=NOUN:order/message|VERB)", become("NOT:ban")),  # "has no ordering privileges"
            ("NOT:no NOUN UNIT", keep("NOT", "NOUN")),
            ("(KEEP ((?!SECRET|STOP) _)*)? SECRET ((?!FROM|STOP) _)* FROM (?=PEOPLE)", _hidden),
            (
                "(?<=WORD) KEEP ON (?=NOUN:shopping)",
                lambda _: named("NOT:ban BE VERB:remove FROM", "removed"),
            ),
            # Verbs in two pieces.
            ("(?<=COND) VERB:read (?=$|STOP)", given("KEEP|LEAVE", only_for("open", become("CLEAR")))),
            ("(?<=WORD) OFF (?=NOUN:shopping)", become("OFF FROM")),
            (f"VERB:take/remove {_WITHIN} OFF", _around("VERB:remove")),
            (f"VERB:tick/check {_WITHIN} (OFF|DONE)", _around("VERB:finish")),
            ("(?<=MAY|NOT|TO|BE|PEOPLE) DONE (?!COND)", become("VERB:finish")),
            (f"LEAVE {_WITHIN} ALONE", _around("NOT:ban VERB:touch")),
            (f"(KEEP|LEAVE) {_WITHIN} CLEAR (?=OF)", _around("NOT:ban")),
            (f"(KEEP|LEAVE) {_WITHIN} CLEAR", _around("NOT:ban VERB:book")),
            ("KEEP PEOPLE? OUT | (KEEP PEOPLE | (?<=PEOPLE) KEEP) OFF", _kept_out),
            ("KEEP (?=PEOPLE FROM)", become("NOT:ban")),
            (f"KEEP {_WITHIN} OFF", _around("NOT:ban VERB:add")),
            # "Make changes" and "changes are made" are one verb.
            ("VERB:add (?=VERB)", only_for("ma", drop)),
            ("(?<=VERB:change/touch/delete/cancel/remove) BE VERB:add", drop),
            ("^IF ((?!COMMA|PEOPLE) _)+ NEED (?=VERB COMMA)", lambda run: run[:-1]),  # "needs changing"
            # Lists.
            ("(?<=NOT:no VERB) (COMMA|AND)+ NOT:no (?=VERB ($|STOP|COMMA|AND))", become("OR")),
            ("VERB (COMMA VERB)* (COMMA? (AND|OR) VERB)+", _verb_list),
            ("NOUN:message (COMMA NOUN:message)* (COMMA? (AND|OR) NOUN:message)+ (?!FROM)", recast(-1)),
            ("NOUN:setting ((COMMA|AND|OR)+ NOUN:setting)+", _setting_list),
        ],
    )


def _around(names: str) -> Builder:
    return lambda run: [*named(names, f"{run[0].text} … {run[-1].text}"), *run[1:-1]]


def _kept_out(run: Tokens) -> Tokens:
    return [*named("NOT:ban", run[0].text), *run[1:-1], *named("VERB:use", run[-1].text)]


def _free_of(run: Tokens) -> Tokens:
    """Read "Sundays are text-free days"."""
    return [merged(run[1:], "NOT", "no"), run[0]]


def _hidden(run: Tokens) -> Tokens:
    """Read "keep the gift ideas secret from the kids"."""
    rest = [token for token in run[:-1] if token.kind not in {"KEEP", "SECRET"}]
    return [*rest, *named("NOT:ban BE VERB:read BY", "hidden")]


def _pantry_count(run: Tokens) -> Tokens:
    return [*named("NOUN:pantry OF", run[0].text), *of(run, "WORD")]


def _verb_list(run: Tokens) -> Token:
    return merged(run, "VERB", run[-1].tag, tuple(verb.tag for verb in of(run, "VERB")))


def _setting_list(run: Tokens) -> Token | None:
    keys = values(run, "NOUN")
    return merged(run, "NOUN", "setting", sum(keys, ())) if all(keys) else None
