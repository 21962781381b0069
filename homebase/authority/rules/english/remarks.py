"""Words beside a rule that explain it or set its scene: "Grandma naps after lunch, so ...".

A remark is set aside only when it plainly holds no rule, condition or exception of its own, and the
read-back then says so. What the rule borrows from it is settled in `sentence`.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from homebase.authority.rules.english import nouns
from homebase.authority.rules.english.lexer import Lexer
from homebase.authority.rules.english.tokens import SAME_SUBJECT, Tokens, drop, first_run, has, of, rewrite
from homebase.common.text import stems

_MOMENT = "(DAYS|PART|MONTH|NUMBER|MERIDIEM|CLOCK|SPAN|ISO|OCLOCK|QUIET|ONWARD)"
_LINK = "(ON|IN|AT|FROM|TO|UNTIL|THROUGH|BETWEEN|BEFORE|AFTER|PAST|DURING|WEEKOF|STARTS)"
_COUNT = "NUMBER:digits/word (?!MERIDIEM|OCLOCK|MONTH|OF|(TO|AND|UNTIL|THROUGH) (NUMBER|CLOCK))"  # "Leo is 7"
TIME = (
    f"({_LINK}+ | (?<!CURRENCY) (?!{_COUNT})) {_MOMENT}(({_LINK}|AND|OR|OF)* {_MOMENT})* (ON (?=BE|COMMA|$))?"
)
ACT = (
    "((?!NOUN:inbox/spend) NOUN|SHOPPING|SENDAS"
    "|VERB:book/rebook/cancel/delete/archive/send/change/move/remove/assign)"
)

_PURPOSE = (
    r"(?:in order |just )?to (?:keep|avoid|save|protect|prevent|help|cut|curb|stay|be safe|reduce|spare)"
)
_SAKE = r"for (?=(?:\w+ )?(?:safety|privacy|security|sanity|peace|reasons)\b|[\w'’ ]+ sake\b)"
_BECAUSE = (
    r"because|since|seeing as|now that|given|due to|thanks to|so that|after (?:last \w+['’]s|what happened)"
    f"|{_PURPOSE}|{_SAKE}"
)
_THEREFORE = (
    r"(?:and )?(?:so|therefore|hence|(?:which|that) means|meaning|(?:which is|that['’]?s|that is) why)"
)
_PAUSE = r"(?<![ap]\.m)(?<!\bdr)(?<!\bmr)(?<!\bmrs)(?<!\bms)[.!] |[;:] | [-–] |--|—"
_JOINT = re.compile(
    rf"(?:[,;.]| [-–—])? (?:(?P<so>{_THEREFORE},? (?!that|long))|\(?(?P<because>(?:{_BECAUSE})\b ?))"
    rf"|(?P<as>, as )|(?P<pause>{_PAUSE}| \((?=[^()]*\)\W*$))|(?P<comma>,? and |, )",
    re.IGNORECASE,
)
_OPENING_REASON = re.compile(
    rf"(?:{_BECAUSE}|as(?! (?:for|of|far|long|soon)))\b ?([^,]+), (.+)", re.IGNORECASE
)

_EDGES = " .,;:!()-–—"
_RULED_OUT = re.compile(r"(?i)\b(is|are) (out|off)$")
# No remark may hold these, whatever introduces it.
_RULELIKE = (
    "^THAT (?!BE) | IF|EXCEPT|EXEMPT|BUT _|UNTIL|WITHOUT|(?<!BE) EVEN|INSTEAD | ALSO $"
    "| APPROVAL|CONSENT|DECIDES|VIA|MAY:fine|HINT | ASK PEOPLE | LIMIT _* CURRENCY"
    f"| NOT:no/ban/limits _* {ACT} | {ACT} _* (NOT:ban/limits|MAY|MUST|NEED|ONLY)"
    f"| (NOT|MAY|MUST|NEED|ONLY) (BE|GET|TO|NOT|PEOPLE|ONLY|VERB|NOUN)* {ACT}"
)
# Nor may one hold these, unless "so" or "because" vouches for it.
_DIRECTIVE = (
    "MAY|NEED|ASK|CURRENCY|CURFEW|ELSE|PERIOD|NOT:no/ban | (?<!PEOPLE:we) MUST | MUST (?!BE)"
    "| ONLY (?!NUMBER) | (?<!BE|PEOPLE) KEEP"
    "| ^(NOT|PEOPLE:anyone|BE|HAVE|GET|GO|VERB|LEAVE|ON|IN|AT|DURING|BEFORE|AFTER|FOR|WITH)"
)
# In a clause after a whole rule, these could bend it: "she comes to us", "I see them first", "it's for toys".
_BENDS = (
    "ASK|CURRENCY|CURFEW|ELSE|PERIOD|FIRST|BEFORE|DOES|JOB|DECISION|SELF|OWN|MEANS|CLEAR|INCLUDED|TRUST|AS"
    "| MAY (?!NOT (WORD|BE|GET)) | (?<!PEOPLE) MUST:have | NEED (PEOPLE|$) | ONLY (?!NUMBER) | NOT VERB"
    "| VERB:read/check/archive | (TO|WITH|BY|FOR|COST) PEOPLE | (VERB|WORD) PEOPLE:named/adults | BY IT"
    "| BE _? (CALLED|FOR) | BOTH"
    "| GET (NUMBER|IT|MORE|ANY) | (MUST|^PEOPLE) (THAT|IT|THEY|ANY|$) | NOT $ | NOT:ban/limits | LIMIT $"
)
_PREDICATE = "(WORD|VERB|BE|HAVE|GET|GO|KEEP|MUST|MAY|NOT|NEED|WANT|TRY|RUN|LIMIT|LEAVE|JUST|ONLY)"
_QUIP = re.compile(
    r"(?i)((nice|good) try|looking at you)( \w+)?|not after last time|love you|trying to (be|cut|save).*"
)


@dataclass(frozen=True)
class Remark:
    text: str
    tokens: Tokens
    leads: bool  # it comes before the rule
    causal: bool  # "so" or "because" declares it to be a reason
    is_added: bool = False  # by "and", as a second rule would be


def partings(text: str, lexer: Lexer) -> Iterator[tuple[Remark, str]]:
    """Each way to part `text` into a remark and a rule, the shortest remarks first."""
    ways: list[tuple[Remark, str]] = []

    def offer(written: str, said: str, rule: str, **how: bool) -> None:
        ways.append((Remark(written.strip(_EDGES), lexer(said.strip(_EDGES)), **how), rule))

    if opening := _OPENING_REASON.fullmatch(text):
        offer(text[: opening.end(1)], opening[1], opening[2], leads=True, causal=True)
    for joint in _JOINT.finditer(text):
        left, right, kind = text[: joint.start()], text[joint.end() :], joint.lastgroup
        if kind in {"so", "pause", "comma"}:
            offer(left, left, right, leads=True, causal=kind == "so")
        if kind in {"pause", "comma"}:
            offer(right, right, left, leads=False, causal=False, is_added="and" in joint[0].lower())
        elif kind != "so" or re.match(r"(?i)(we|i) ", right):  # "so we can sleep"
            offer(text[joint.start() :], right, left, leads=False, causal=True)
    for remark, rule in sorted(ways, key=lambda way: len(way[0].text)):
        if remark.tokens and _is_harmless(remark, lexer(rule)):
            yield remark, rule


def words_of(tokens: Tokens) -> set[str]:
    return {stem for token in of(tokens, "WORD", "UNIT", "REST") for stem in stems(token.text)}


def _is_harmless(remark: Remark, rule: Tokens) -> bool:
    tokens, words = rewrite(remark.tokens, TIME, drop), words_of(remark.tokens)
    is_dated = has([*remark.tokens, *rule], "MONTH|ISO|SPAN")
    if words & nouns.QUALIFIERS or (words & nouns.OCCASIONS and not is_dated):
        return False
    if has(tokens, "STOP|DASH") or (has(tokens, "CURRENCY") and not has(rule, "CURRENCY")):
        return False
    if has(remark.tokens, "NUMBER UNIT|FOR PERIOD|NEXT") or _RULED_OUT.search(remark.text):
        return False
    if (
        remark.leads
        and not remark.causal
        and _is_a_heading(tokens, [*remark.tokens, *rule])
        and _acts(tokens) <= _acts(rule)
    ):
        return True
    if has(tokens, _RULELIKE):
        return False
    return remark.causal or _only_describes(remark, tokens, rule)


def _only_describes(remark: Remark, tokens: Tokens, rule: Tokens) -> bool:
    """With no "so" or "because", a remark has to look like one. `tokens` leave out its times."""
    # Days or hours of its own make it a second rule: "...; it's 10pm on weekends".
    days, in_rule = (
        {token.text.lower() for token in of(each, "DAYS", "MONTH")} for each in (remark.tokens, rule)
    )
    if (in_rule and days - in_rule) or (not remark.leads and has(remark.tokens, "^(IT|THAT) _* NUMBER")):
        return False
    if _acts(tokens) - _acts(rule) and not has(rule, "IT|THEY|^((?!NOUN) _)*$"):
        return False
    if not (remark.leads or remark.is_added) and _is_an_aside(remark, tokens, rule):
        return True
    if not all(modal.says("will") for modal in of(tokens, "MUST")):
        return False
    # A time may stand as the subject: "Sundays are for resting".
    clause = remark.tokens if has(tokens, "^(BE|GET)") and not has(remark.tokens, "^(BE|GET)") else tokens
    is_a_clause = has(
        remark.tokens, "_ (BE|HAVE|GET|GO) _ | ^(PEOPLE|THEY) NOT? (WORD|VERB|NOUN|WAIT|RUN|WANT) _"
    )
    is_pointed_at = remark.leads and len(tokens) > 2 and has(rule, "(VERB|NOUN) (IT|THEY)")
    describes = is_a_clause or is_pointed_at or words_of(tokens) & nouns.STATES
    return bool(describes) and not has(clause, _DIRECTIVE) and (remark.leads or _is_anchored(tokens, rule))


def _is_an_aside(remark: Remark, tokens: Tokens, rule: Tokens) -> bool:
    """True of "it ruined the rug". A fragment may be a condition, and a new subject an exception."""
    is_a_clause = has(tokens, f"^(NOT:no? PEOPLE|THEY|IT|THAT|THERE|HOMEBASE) {_PREDICATE}")
    if has(tokens, "^THEIR? WORD+ (BE|HAVE|GET|KEEP|MUST) _") and not has(tokens, "NOT"):
        is_tied = has(tokens, "IT|THEY|THEIR|PEOPLE:us") or has(rule, "(?<!EXCEPT) WORD")
        is_tied |= bool(words_of(tokens) & nouns.COMPLAINTS)
        is_a_clause = is_tied and not words_of(first_run(tokens, "^WORD+")) & nouns.GOODS
    bends = has(tokens, _BENDS) or has(remark.tokens, "MERIDIEM|CLOCK|NUMBER:clock")
    is_hedged = set(stems(remark.text)) & nouns.HEDGES
    return not is_hedged and bool(_QUIP.fullmatch(remark.text) or (is_a_clause and not bends))


def _acts(tokens: Tokens) -> set[str]:
    tags = {SAME_SUBJECT.get(token.tag, token.tag or "order") for token in of(tokens, "NOUN", "SHOPPING")}
    return tags | {"event" for token in of(tokens, "VERB") if token.tag in {"book", "rebook", "cancel"}}


def _is_a_heading(tokens: Tokens, rule: Tokens) -> bool:
    """True of "Bedtime" and "No silly spending", when the rule that follows says what they come to."""
    words = words_of(tokens)
    if not has(
        tokens,
        "^(NOT|WORD|FORMAL|NEW|AFTER|AT|NOUN|SHOPPING|REST|UNIT|CURFEW|LIMIT|PEOPLE:home|OUT|FOR|COMMA)+$",
    ):
        return False
    timed = nouns.HOURS if has(rule, _MOMENT) else frozenset()
    vague = nouns.VAGUE if _acts(tokens) and has(rule, "NUMBER|CLOCK") else frozenset()
    is_named = bool(words & (nouns.LABELS | timed | vague)) or has(tokens, "CURFEW|LIMIT|REST")
    return is_named and words <= nouns.LABELS | timed | vague


def _is_anchored(tokens: Tokens, rule: Tokens) -> bool:
    """A remark that follows a rule must be about something in it. A new subject may be an exception."""
    subject = tokens[0]
    if subject.kind in {"IT", "THEY", "THAT", "THEIR"} or subject.tag == "we" or subject.text in {"I", "i"}:
        return True
    return subject.says("money") or any(stems(token.text) == stems(subject.text) for token in rule)
