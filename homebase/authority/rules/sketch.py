"""Plain rules pieced together from whatever a declined sentence does say: who, what, how much and when.

They are guesses, offered to the author and never enforced unless written down. One key accepts a guess, so
one is offered only if it still says all that its sentence said.
"""

from collections.abc import Hashable, Iterable, Iterator
from decimal import Decimal
from itertools import product

from homebase.authority.rules.english import Lexer, nouns
from homebase.authority.rules.english.remarks import TIME, words_of
from homebase.authority.rules.english.things import familiar
from homebase.authority.rules.english.tokens import (
    SAME_SUBJECT,
    Token,
    Tokens,
    drop,
    first_run,
    has,
    of,
    rewrite,
    runs,
    spans,
    wording,
)
from homebase.common.text import capitalised, listed, stems
from homebase.household.model import Household

# How to spot each act; its words, with {} for the thing; and what stands in for none.
_ACTS = (
    ("SENDAS|NAME", "send messages as one of us", ""),
    (
        "NOUN:shopping _* (OFF|VERB:remove) | (OFF|VERB:remove) _* NOUN:shopping",
        "take {} off the shopping list",
        "things",
    ),
    ("NOUN:shopping", "add {} to the shopping list", "things"),
    ("NOUN:setting", "change {}", "settings"),
    ("NOUN:pantry", "change the pantry counts", ""),
    ("DONE|VERB:tick/finish", "tick off chores", ""),
    ("NOUN:task|VERB:assign", "add chores", ""),
    ("NOUN:routine", "add routines", ""),
    ("VERB:cancel", "cancel {}", "events"),
    ("VERB:rebook | VERB:move _* NOUN:event", "move {}", "events"),
    ("VERB:archive", "archive {}", "files"),
    ("VERB:delete", "delete {}", "files"),
    ("NOUN:order/spend|SHOPPING|CURRENCY", "order {}", "anything"),
    ("NOUN:message|VERB:send|DISTURB", "send messages", ""),
    ("NOUN:event/calendar|VERB:book", "book {}", "events"),
    ("VERB:change/save/write/touch _* NOUN:file/folder", "change {}", "files"),
    ("NOUN:file/folder|VERB:read WORD", "read {}", "files"),
    ("VERB:move", "move {}", "events"),
    ("ANY _* (DAYS|MONTH)", "book {}", "events"),
)
# The only words for which a figure may be made up: the acts they can describe, and the figure.
_FIGURES = (
    ("big costly expensive extravagant fancy huge large lavish major pricey", ("order",), "over {}"),
    ("bedtime dark late overnight", ("send", "book", "order"), "after 9pm"),
    ("early", ("send", "book", "order"), "before 8am"),
)
_APPROVER = (
    "(?<=ASK|VIA|UPTO|NEED|WITHOUT) PEOPLE| PEOPLE (?=POSS? (MUST|HAVE|GET)? (CONSENT|DECIDES|DECISION|VETO))"
)
_SUBJECT = "(^|(?<=IF|ONLY|MAY|BY)) PEOPLE:named/kids"
_FINITE = "NOT|MAY|MUST|NEED|BE|GET"
_TWO_STATEMENTS = f"({_FINITE}) _* (STOP|DASH|COMMA|AND) _* ({_FINITE}|JUST|THEY)"
# A sketch has one subject, one recipient and one approver. It would give these words the wrong part.
_OTHER_ROLES = (
    "PEOPLE POSS (?!CONSENT|DECISION) | (FOR|FROM|WITH|OF) PEOPLE | PEOPLE (DASH|COMMA)"  # whose, or for whom
    "| PEOPLE _* (BE|GET) NOUN:message | PEOPLE:anyone _* PERIOD"  # "Leo is not to be messaged"
    "| HAVE (NOT:no)? NOUN"  # "Leo has no chores" is not about who adds them
    "| IN ANY? WORD | OR:slash | WORD NOUN:shopping | VERB:move/rebook DAYS"  # where or when it is now
    "| (?<!MUST|TO|HAVE) BE CONSENT:done | MAY:fine | NOT (?!_* WITHOUT) _* (ASK|CONSENT)"  # waives a yes
)
_CEILING = "(COMPARE:under/most|UPTO|NOUN:spend) (CURRENCY NUMBER|NUMBER+ CURRENCY) | ORLESS"
_ASKS = "CONSENT|ASK|VIA|DECIDES|DECISION|VETO|NEED PEOPLE"
_WAIVES = "APPROVAL:freely | ^((?!NOT) _)* (WITHOUT|APPROVAL|JUST) | NOT (NEED|MUST:have)"


def sketches(tokens: Tokens, lexer: Lexer, household: Household, *, pinned: bool) -> Iterator[str]:
    """They say "chores" only if the author did, since that spares an adult's own reminders."""
    noun = "chores" if any(token.says("chore") for token in tokens) else "tasks"
    return (one.replace("chores", noun) for one in _sketches(tokens, lexer, household, pinned=pinned))


def _sketches(tokens: Tokens, lexer: Lexer, household: Household, *, pinned: bool) -> Iterator[str]:
    """Those that lose nothing of the sentence."""
    # Leave to spend up to a sum implies asking above it. Any other rule against a pin has no wording.
    frame = None if pinned and not has(tokens, _CEILING) else _frame(tokens, household, pinned=pinned)
    if frame and not has(tokens, f"{_TWO_STATEMENTS} | {_OTHER_ROLES}"):
        for sketch, vague in _filled(frame, tokens, household, pinned=pinned):
            if _is_faithful(tokens, lexer(sketch), defines=vague):
                yield sketch


def _filled(
    frame: str, tokens: Tokens, household: Household, *, pinned: bool
) -> Iterator[tuple[str, Token | None]]:
    """The frame with the sentence's act in it, and the vague word that a figure stands in for."""
    act = next((act for act in _ACTS if has(tokens, act[0])), None)
    if act is None:
        return
    _, doing, anything = act
    named = [token for token in of(tokens, "PEOPLE") if token.value]
    contacts = [token for token in named if not household.member(token.value.names[0])]
    to = (
        _name(contacts or first_run(tokens, "(?<=TO|NOUN:message) PEOPLE (?!POSS)"))
        if "send" in doing
        else ""
    )
    vague, figure = _figure(tokens, doing, household)
    details = [*([f"to {to}"] if to else []), *_amount(tokens, pinned=pinned), *figure, *_times(tokens)]
    for thing in (*_things(tokens, household), anything):
        yield frame.replace("…", " ".join([doing.format(thing), *details])), vague


def _frame(tokens: Tokens, household: Household, *, pinned: bool) -> str | None:
    """The stance and who it binds, with … for the act. None if the sentence takes no plain stance."""
    approver = first_run(tokens, _APPROVER)
    subjects = [tokens[start] for start, _ in spans(tokens, _SUBJECT) if tokens[start] not in approver]
    # An adult who comes up beside an approval is likelier to give it than to need it.
    is_unclear = has(tokens, _ASKS) and not approver and _name(subjects) in household.adults
    if is_unclear or has(tokens, "PEOPLE (HAVE|BE TO) CONSENT | ASK PEOPLE TO"):
        return None
    who = _name(subjects)
    ban = f"{capitalised(who)} can’t …" if who else "Don’t …"
    if has(tokens, _WAIVES) and not pinned and not has(tokens, "(?<!NOT) MUST"):
        return f"{capitalised(who or 'Homebase')} may … without asking."
    if pinned or has(tokens, _ASKS):
        is_plain = pinned or not has(tokens, "NOT") or has(tokens, "NOT _* WITHOUT")
        return f"{ban} without {_name(approver) or 'a parent'}’s approval." if is_plain else None
    if has(tokens, "^ONLY PEOPLE") and who and not has(tokens, "NOT"):
        return f"Only {who} may …."
    return f"{ban}." if has(tokens, "NOT|LIMIT") and not has(tokens, "IF _* NOT|MAY (?!NOT) _* NOT") else None


def _figure(tokens: Tokens, doing: str, household: Household) -> tuple[Token | None, list[str]]:
    """A vague word about amount or time, and a figure for it, where the sentence gives none."""
    is_open = not has(tokens, "NUMBER|BE WORD|WORD:definite")  # not "don't be late" or "the big box"
    hundred = household.money(Decimal(100)).removesuffix(".00")
    for word, (wordings, acts, figure) in product(of(tokens, "WORD"), _FIGURES):
        if word.text.lower() in wordings.split() and doing.startswith(acts) and is_open:
            return word, [figure.format(hundred)]
    return None, []


def _name(people: Tokens) -> str:
    """Nothing for "us", "anyone" and the like, for which the defaults will do."""
    groups = {"kids": "the kids", "other": "the other parent", "outside": "anyone outside the family"}
    return next((token.value.names[0] if token.value else groups.get(token.tag, "") for token in people), "")


def _amount(tokens: Tokens, *, pinned: bool) -> list[str]:
    money = first_run(tokens, "CURRENCY:sign NUMBER | NUMBER+ CURRENCY")
    if not money:
        return []
    words = "".join(token.text for token in money) if money[0].tag == "sign" else wording(money)
    period = [f"a {token.tag}" for token in first_run(tokens, "PERIOD")]
    # Leave to spend under a sum is pinned. The nearest that works is to ask above it.
    side = "over" if pinned else wording(first_run(tokens, "(COMPARE|UPTO) (?=CURRENCY|NUMBER)")).lower()
    limit = f"{side or 'over'} {words}" if side or has(tokens, "LIMIT") else f"of {words} or more"
    return [" ".join([limit, *period])]


def _times(tokens: Tokens) -> list[str]:
    times = runs(tokens, f"{TIME} (?!CURRENCY)")[:2]
    worded = [f"{'on ' * (run[0].kind in {'DAYS', 'MONTH'})}{wording(run)}" for run in times]
    return [words[0].lower() + words[1:].replace(" pm", "pm").replace(" am", "am") for words in worded]


def _things(tokens: Tokens, household: Household) -> list[str]:
    known = [[word for word in run if familiar(words_of([word]), household)] for run in runs(tokens, "WORD+")]
    names = [wording(run).lower() for run in known if run]
    names += [token.value[0] for token in tokens if token.kind == "NOUN" and token.value]
    return [listed(dict.fromkeys(names), "or"), names[0]] if names else []


# A rewording may say these in its own way. It has to keep every other word, or one that means the same.
_GRAMMAR = (
    "COMMA|STOP|DASH|SYMBOL|BE|GET|HAVE|TO|ON|IN|FOR|OF|BY|WITH|IF|OR|POSS|TRY|JUST|HOMEBASE"
    "|NOT|MAY|MUST|NEED|LIMIT|ASK|CONSENT|VIA|DECIDES|DECISION|VETO|WITHOUT|APPROVAL"
    "|CURRENCY|COST|(COMPARE|UPTO) (?=CURRENCY|NUMBER)|DISTURB|SHOPPING|VERB:add/send/write|ANY"
    "|PEOPLE:anyone/we/us|BEFORE (?=VERB|NOUN|WORD)|ALSO (?=WORD)"
)
# The sketch of a rule puts its own verb here: "Leo mustn't pepper Tom with texts".
_STRANGE_VERB = "(?<=NOT|MAY|MUST) WORD (?=PEOPLE (WITH|ANY)? NOUN:message)"


def _is_faithful(original: Tokens, reworded: Tokens, *, defines: Token | None = None) -> bool:
    """True if both name the same people, things, sums and times, with as many negations.

    A figure may be new only where it `defines` a vague word.
    """
    said = [token for token in rewrite(original, _STRANGE_VERB, drop) if token is not defines]
    before, after = _landmarks(said), _landmarks(reworded)
    invented = _landmarks(of(reworded, "NUMBER")) - before
    return before <= after and (not invented or defines is not None) and _keeps_stance(original, reworded)


def is_advice(tokens: Tokens) -> bool:
    """True of "Be nice", which names nothing that a rule could be about."""
    tokens = rewrite(tokens, "STOP", drop)  # a vague word by itself, as in "Usually.", hedges the rule
    plain = [token for token in tokens if not set(stems(token.text)) & nouns.VAGUE]
    return 0 < len(plain) < len(tokens) and not _landmarks(plain) and not has(plain, "VERB|IF|ASK|MAY")


def _landmarks(tokens: Tokens) -> set[Hashable]:
    return {mark for token in rewrite(tokens, _GRAMMAR, _unless_sweeping) for mark in _marks(token)}


def _unless_sweeping(run: Tokens) -> Tokens | None:
    """To say "don't text everyone" is not to say "don't text anyone"."""
    return None if run[0].says("every") else []


def _marks(token: Token) -> Iterable[Hashable]:
    if token.kind in {"WORD", "PET"}:
        return stems(token.text)
    return [(token.kind, str(token.value or SAME_SUBJECT.get(token.tag, token.tag)))]


def _keeps_stance(original: Tokens, reworded: Tokens) -> bool:
    """A ban must stay a ban, and must not come from anything else."""

    def bans(tokens: Tokens) -> bool:
        return has(tokens, "NOT|LIMIT") and not has(tokens, f"APPROVAL|{_ASKS}")

    return len(of(original, "NOT")) <= max(1, len(of(reworded, "NOT"))) and bans(original) == bans(reworded)
