"""Ways of framing a rule that add nothing to it, put back into plain order: clefts, "any attempt to"...

These rewrite a sentence's bare tokens, before any phrase is built from them.
"""

from homebase.authority.rules.english.names import NAMES
from homebase.authority.rules.english.remarks import TIME
from homebase.authority.rules.english.tokens import (
    Builder,
    Rules,
    Tokens,
    become,
    drop,
    has,
    merged,
    named,
    of,
    only_for,
    only_if,
    recast,
    rewrite,
    spans,
    wording,
)

_WHO = "PEOPLE ((AND|OR) PEOPLE)?"
_WHO_MAY = "PEOPLE BE? MAY TO? (VERB|NOUN)"
_APPROVES = "(MUST? (CONSENT|DECIDES|CLEARS))"
_CLOCK = "(NUMBER OCLOCK? MERIDIEM? | CLOCK)"
_PAUSE = "(?=$|STOP|COMMA|DASH)"
_END = "(?=$|STOP)"
_JUST_DO_IT = recast("MAY APPROVAL:freely", 1)
# Outside the frames below, these are words like any other.
_FRAME_WORDS = "ABILITY|AMONG|BEHIND|FITS|INCLUDED|LIKEWISE|MEANS|REQUEST|TRUST|VETO|WANT|WHOSE"


def framing(tokens: Tokens) -> Rules:
    def given(pattern: str, build: Builder) -> Builder:
        return only_if(has(tokens, pattern), build)

    return (
        # "No matter how nicely they ask" makes no exception.
        (f"CONCEDE (WORD|PEOPLE|THEY|IT|BE|ASK|DOES|TRY|ANY|COST|CONSENT|VERB){{0,6}} {_PAUSE}", drop),
        # Who approves.
        (f"(?<=PEOPLE) BE (IT|PEOPLE:anyone)? THAT (?={_APPROVES})", become("MUST")),
        (f"(?<=PEOPLE) BE (IT|PEOPLE:anyone) TO (?={_APPROVES})", become("MUST")),
        ("PEOPLE BE (IT|PEOPLE:anyone|THAT) (TO|HOMEBASE) ASK (CALLED|FOR)?", recast(4, 0)),
        (f"^{_WHO} BE (IT|PEOPLE:anyone|THAT)+ PEOPLE MUST ASK (?!PEOPLE)", _asked_last),
        ("^IT BE PEOPLE WHOSE", lambda run: [run[2], merged(run[3:], "POSS")]),
        (f"^(IT|PEOPLE:anyone) THAT {_APPROVES} _+ BE {_WHO} {_END}", _approver_first),
        (f"^CONSENT:noun (FOR|ON|OF) _+ (MUST? FROM | BE NEED FROM) {_WHO} {_END}", _approver_first),
        (f"((?<=^PEOPLE)|(?<=^IT BE PEOPLE)) COMMA NOT PEOPLE COMMA (?=THAT? {_APPROVES})", drop),
        (f"^IT BE (ON|UPTO) {_WHO} TO (?=CONSENT)", lambda run: [*run[3:-1], merged(run[-1:], "MUST")]),
        ("(?<=PEOPLE OR PEOPLE) COMMA HINT:any COMMA", drop),
        (f"^THAT (MAY|{_APPROVES}) _+ DASH:question _+ {_END}", _answered),
        ("(VERB:read/check|CONSENT:verb/done) (IT|THEY)? AND (?=CONSENT)", drop),  # "sees and approves"
        ("BEHIND PEOPLE POSS WORD", _behind_a_back),
        # A veto by itself could mean that silence is a yes.
        ("VERB:give PEOPLE VETO | PEOPLE (HAVE|GET) VETO", given("CONSENT|ASK", _has_a_veto)),
        ("WANT (?=PEOPLE? POSS? CONSENT:noun/ok/either)", given("^(NOUN|ANY)", become("NEED"))),
        # Who may.
        (
            "(?<=PEOPLE) BE (IT|PEOPLE:anyone) THAT (?=VERB|NOUN|MAY)",
            given("NOT PEOPLE", become("ONLY:after")),
        ),
        (f"^HOMEBASE MUST BE {_WHO} TO (?=VERB|NOUN)", _must_be),
        ("^IT BE (?=ONLY PEOPLE) | (?<=ONLY PEOPLE) THAT (?=MAY|MUST|VERB|NOUN)", drop),
        (
            f"^(AMONG|OF) PEOPLE:kids/adults COMMA? ONLY {NAMES} MAY"
            f"| ^{NAMES} BE ONLY PEOPLE:kids/adults THAT? MAY",
            only_if(not has(tokens, "ASK|CONSENT|APPROVAL|NOT"), _one_of_a_group),
        ),
        (f"^_+ (BE ONLY (WORD|IT|ANY|NOUN) THAT? | ONLY:after) {_WHO_MAY} {_PAUSE}", _only_kind),
        (f"VIA {_WHO} (STOP|DASH|COMMA)+ (ELSE MAY NOT | NOT PEOPLE ELSE MAY?) {_END}", _left_to),
        ("COMMA (?=ONLY:after) | (?<=PEOPLE ONLY) JOB | FORMAL (?=LIMIT)", drop),
        (f"((?<=BE PEOPLE ONLY) ANY | (?<=NOT PEOPLE ELSE) POSS) {_END}", drop),  # "a parents-only thing"
        (
            f"^PEOPLE (MAY|MUST|NEED) ((?!STOP|DASH|THEY|THEIR) _)+ (STOP|DASH)? LIKEWISE PEOPLE {_END}",
            _joined_in,
        ),
        ("PEOPLE INCLUDED", lambda run: [merged(run[1:], "EVEN"), run[0]]),
        # Leave to act unasked.
        ("NOT ASK (COMMA|DASH|STOP) (?=JUST)", drop),
        (f"(?<=COMMA|DASH|STOP) NOT ASK {_END}", given("^JUST", become("APPROVAL:freely"))),
        (f"(?<=COMMA|DASH) JUST VERB {_END}", _JUST_DO_IT),
        (f"JUST (VERB|NOUN:message) (IT|THEY|THAT) (ON|IN|THROUGH|AWAY)? {_PAUSE}", _JUST_DO_IT),
        (f"(JUST (DOES|CONSENT:noun) | (?<=COMMA|DASH) CONSENT:noun) {_PAUSE}", _go_ahead),
        ("(?<=NOT) DISTURB (?=ASK|CONSENT)", become("MUST:have")),
        ("(HOMEBASE|PEOPLE) HAVE GET? FORMAL? CONSENT:noun (?=TO)", _has_leave),
        ("TRUST PEOPLE TO", recast(1, "MAY APPROVAL:freely")),
        # "Ordering is something that the kids aren't allowed to do."
        ("BE ANY THAT? (?=(ONLY|NOT)? PEOPLE _* (MAY|NOT|NEED|MUST))", become("COMMA")),
        ("BE NOT ANY THAT? PEOPLE (MAY|MUST|BE MAY TO)", _not_something),
        # "Tom is not someone Leo may text."
        ("^PEOPLE BE NOT PEOPLE:anyone PEOPLE MAY (VERB|NOUN) TO?", recast(4, 5, 2, slice(6, None), 0)),
        (f"(?<=MAY) TO {_PAUSE}", drop),
        ("MAY PEOPLE (?=BE (VERB|NOUN))", lambda run: run[::-1]),
        # "Any attempt by a child to ..." is a child trying to.
        ("REQUEST (BY|FROM) (?=PEOPLE)", become("IF")),
        ("(?<=PEOPLE) POSS REQUEST (?=TO) | REQUEST (TO|FOR) (?=VERB|NOUN) | (?<=NOUN|VERB) REQUEST", drop),
        ("AT PEOPLE POSS REQUEST", recast("BY", 1)),
        ("^NOT IT (?=NOUN)", become("NOT:no")),
        ("(?<=PEOPLE) WANT (?=(NOUN|WORD|ANY)+ (VERB|NOUN:order))", become("TRY")),
        ("PEOPLE POSS ABILITY", lambda run: [run[0], merged(run[-1:], "FROM")]),
        ("WORD PEOPLE (OFF|OUT) (?=FROM|VERB|NOUN)", only_for(("cut", "shut"), recast("NOT:ban", 1))),
        ("NOT VERB:read PEOPLE (?!POSS)", _not_shown),
        ("^PEOPLE:we (BE? HAVE|BE ON) (?=(NOUN|SHOPPING) NOT:ban)", drop),  # "we're on a spending freeze"
        ("^PEOPLE:we NOT (?=NOUN:event)", become("NOT:no")),  # "we don't do appointments on Fridays"
        # Whose act it is, and what it is done to.
        ("(?<=NOUN:order/message) BE PEOPLE POSS (?=AND|COMMA)", recast("FROM", 1)),
        ("(?<=NOUN:message) BETWEEN PEOPLE AND PEOPLE", recast("FROM", 1, 2, 3, "TO PEOPLE:mutual")),
        (
            "(?<=PEOPLE) WORD (?=(NOUN:task|IT|WORD) BE DONE)",
            only_for(("say", "claim", "report"), become("VERB:tick")),
        ),
        ("(?<=VERB:tick NOUN|VERB:tick IT|VERB:tick WORD) BE (?=DONE)", drop),
        ("(?<=VERB:move ANY|VERB:move NOUN) WORD", only_for("around", drop)),
        ("(?<=IF PEOPLE) BE IT THAT? (?=VERB|NOUN)", drop),
        ("(?<=NOT) DISTURB (?=NOUN:message/order|VERB)", drop),  # "don't bother texting"
        ("(?<=MAY) VERB:read COMMA? BUT (?=NOT VERB)", drop),  # "may look but not add"
        ("(GO|MUST BE|BE) AS HOMEBASE (COMMA|BUT|AND)+ (?=NOT SENDAS)", drop),
        ("(?<=MAY:let PEOPLE) WORD", only_for("near", become("VERB:touch"))),
        ("FITS (?=ON|IN)", become("GO")),
        (
            f"THEIR ({_PAUSE}|(?=ON|AFTER|BEFORE|UNTIL|BETWEEN|WITHOUT|THEN|ANY))",
            only_for("her", become("THEY:one")),
        ),
        ("(?<=ANY|NOUN|VERB) THERE", become("IN IT")),
        ("THERE (?=BE|MUST|MAY|HAVE) | (?<=BE|MUST|MAY) THERE", drop),
        (f"^LEAVE _+ THAT (IT|THEY) BE {_PAUSE}", _left_in_place),
        # Times and sums.
        (f"(STOP|DASH|COMMA)+ AFTER THAT COMMA? NOT:no {_END}", given("ONLY _* BEFORE | MAY _* UNTIL", drop)),
        (f"^({_CLOCK} BE EDGE _+ | EDGE _+ BE {_CLOCK}) {_END}", _as_a_bound),
        ("MEANS (?=NOT|ASK|NEED|PEOPLE)", given(f"^{TIME} MEANS | CURRENCY _* MEANS", become("COMMA"))),
        (_FRAME_WORDS, become("WORD")),
    )


def _answered(run: Tokens) -> Tokens | None:
    """Turn "who may order? Sam" into "only Sam may order"."""
    cut = spans(run, "DASH:question")[0][0]
    question, answer = run[1:cut], rewrite(run[cut + 1 :], "^(ONLY|JUST) | ONLY? STOP? $", drop)
    if has(answer, "^PEOPLE COMMA? AND ONLY PEOPLE $") and answer[0].value == answer[-1].value:
        answer = answer[:1]
    if not run[0].says("who") or not has(answer, f"^({_WHO} | NOT:no PEOPLE:anyone) $"):
        return None
    is_exclusive = has(question, "^MAY (?!CONSENT)") and not has(answer, "NOT|PEOPLE:anyone")
    return [*named("ONLY" * is_exclusive, ""), *answer, *question]


def _asked_last(run: Tokens) -> Tokens:
    """Turn "Sam is who the kids must ask" into "the kids must ask Sam"."""
    return [*run[-3:], *run[: spans(run, "BE")[0][0]]]


def _approver_first(run: Tokens) -> Tokens:
    """Turn "the one who approves orders is Sam" into "Sam approves orders"."""
    start = spans(run, "(CONSENT|DECIDES|CLEARS) ((?<=CONSENT:noun) (FOR|ON|OF))?")[0][1]
    end, name = spans(run, f"(MUST? FROM | BE (NEED FROM)?) (?={_WHO} $)")[0]
    return [*run[name:], *named("CONSENT:verb", run[start - 1].text), *run[start:end]]


def _behind_a_back(run: Tokens) -> Tokens | None:
    return [*named("WITHOUT ASK", run[0].text), run[1]] if run[-1].says("back") else None


def _has_a_veto(run: Tokens) -> Tokens:
    return [*of(run, "PEOPLE"), merged(run[-1:], "DECIDES")]


def _one_of_a_group(run: Tokens) -> Tokens:
    """Read "among the kids, only Mia can", which says nothing of the adults."""
    [(start, end)], [(group, _)] = spans(run, NAMES), spans(run, "PEOPLE:kids/adults")
    return [run[group], *named("EXCEPT", "only"), *run[start:end], *named("MAY NOT", "only")]


def _joined_in(run: Tokens) -> Tokens:
    """Turn "Leo must ask, and so must Nora" into "Leo and Nora must ask"."""
    rule = rewrite(run[1:-2], "(STOP|DASH|COMMA|AND)+ $", drop)
    return [run[0], merged(run[-2:-1], "AND"), run[-1], *rule]


def _must_be(run: Tokens) -> Tokens:
    """Turn "you must be an adult to" into "only an adult may"."""
    return [merged(run[1:3], "ONLY"), *run[3:-1], merged(run[-1:], "MAY")]


def _left_to(run: Tokens) -> Tokens:
    """Read "is left to Sam; others can't", which is more than needing Sam's yes."""
    return [*named("ONLY BY", run[0].text), *run[1 : spans(run, "STOP|DASH|COMMA")[0][0]]]


def _only_kind(run: Tokens) -> Tokens | None:
    """Turn "orders under $5 are the only kind Leo may place" into "Leo may place orders only under $5"."""
    cut, start = spans(run, "BE ONLY|ONLY:after")[-1][0], spans(run, _WHO_MAY)[-1][0]
    if not all(word.says("kind", "sort", "type") for word in of(run[cut:], "WORD")):
        return None
    focus = int(run[0].kind == "NOUN" and cut > 1)
    return [*run[start:], *run[:focus], *named("ONLY", "only"), *run[focus:cut]]


def _go_ahead(run: Tokens) -> Tokens | None:
    return named("APPROVAL:freely", wording(run)) if run[-1].says("go ahead", "do ") else None


def _has_leave(run: Tokens) -> Tokens:
    """Leave given to Homebase can only mean "without asking". Given to Mia, it is a plain "can"."""
    return [run[0], *named("MAY APPROVAL:freely" if run[0].kind == "HOMEBASE" else "MAY", run[-1].text)]


def _not_something(run: Tokens) -> Tokens:
    """Turn "is not something Leo may" into ", Leo may not"."""
    return [*named("COMMA", ""), *of(run, "PEOPLE", "MAY", "MUST"), run[1]]


def _not_shown(run: Tokens) -> Tokens | None:
    """Turn "don't show the kids" into "don't let the kids see"."""
    return [run[0], *named("MAY:let", run[1].text), run[2], run[1]] if run[1].says("show") else None


def _left_in_place(run: Tokens) -> Tokens | None:
    return [*named("NOT:ban VERB:move", run[0].text), *run[1:-3]] if run[-3].says("where") else None


def _as_a_bound(run: Tokens) -> Tokens:
    """Turn "8am is the earliest that events may start" into "no events may start before 8am"."""
    [edge, *_], (start, end) = of(run, "EDGE"), spans(run, f"^{_CLOCK} | {_CLOCK} $")[0]
    rest = run[end + 2 :] if start == 0 else run[1 : start - 1]
    bound = named("BEFORE" if edge.tag == "early" else "AFTER", edge.text)
    return [*named("NOT", edge.text), *rest, *bound, *run[start:end]]
