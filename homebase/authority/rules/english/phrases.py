"""Tokens to phrases. The order matters: each stage may claim words that a later one would misread."""

from dataclasses import replace
from datetime import date

from homebase.authority.rules.conditions import Amount, all_of, any_of
from homebase.authority.rules.english.amounts import amounts, numbers
from homebase.authority.rules.english.approvals import approvals
from homebase.authority.rules.english.dates import dates
from homebase.authority.rules.english.framing import framing
from homebase.authority.rules.english.groups import groups
from homebase.authority.rules.english.hours import hours
from homebase.authority.rules.english.idioms import idioms
from homebase.authority.rules.english.names import names
from homebase.authority.rules.english.nouns import FILES
from homebase.authority.rules.english.remarks import words_of
from homebase.authority.rules.english.things import things, without_vagueness
from homebase.authority.rules.english.tokens import (
    Rules,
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
    only_word,
    spans,
    values,
)
from homebase.authority.rules.meaning import NotUnderstood
from homebase.common.text import listed
from homebase.household.model import Household

_LONGEST_RULE = 100  # tokens
_END = "(?=$|STOP)"
_NOBODY_ELSE = "(COMMA|DASH|STOP|AND)+ (NOT PEOPLE:else | PEOPLE (MAY|BE) NOT | ONLY)"
_ARCHIVE_INSTEAD = "(COMMA|DASH|STOP)+ ONLY? VERB:archive (IT|THEY)? INSTEAD?"


def phrases(tokens: Tokens, household: Household, today: date) -> Tokens:
    if len(tokens) > _LONGEST_RULE:
        raise NotUnderstood("This is too long to read as one rule. Give each sentence its own line.")
    if has(tokens, "DASH:question $") or not has(tokens, "(?!STOP|DASH|COMMA) _"):
        raise NotUnderstood("This does not state a rule. If it is advice, put it under a “Guidance” heading.")
    tokens = apply(tokens, [*names(tokens), *framing(tokens)])
    tokens = without_vagueness(apply(tokens, _asides(tokens)), household)
    for token in of(tokens, "NAMESAKES"):
        raise NotUnderstood(f"“{token.text}” could be {listed(token.value, 'or')}. Use the full name.")
    tokens = apply(tokens, _OPENINGS)
    tokens = hours(dates(amounts(numbers(tokens), household), today), household)
    tokens = approvals(groups(apply(tokens, _CONDITIONS), household), household)
    return apply(things(idioms(tokens), household), _REORDERINGS)


def _asides(tokens: Tokens) -> Rules:
    """Words that explain or stress a rule without changing it."""
    has_a_then = has(tokens, "IF|DAYS|MONTH|MERIDIEM|CLOCK")  # something that a closing "then" refers to
    is_leave = has(tokens, "^PEOPLE MAY (?!NOT)") and not has(tokens, "NOUN:task|NOUN:message SELF")
    is_a_ban = len(of(tokens, "NOT")) == 2 and not has(tokens, "NEED|MUST:have|ASK|CONSENT|IF|WITHOUT|EXCEPT")
    has_files = has(tokens, "VERB:save/delete/archive|NOUN:file/folder") or words_of(tokens) & FILES - {
        "menu"
    }
    return (
        (
            "(?<=WORD ON|WORD TO) WORD (?!WORD|NOUN)",
            only_if(not has_files, only_word("menu", become("NOUN:meal"))),
        ),
        (f"(?<!AFTER|BEFORE|UNTIL|PAST) THEN {'' if has_a_then else '(?!$|STOP)'}", only_for("then", drop)),
        ("(?<=DAYS|PART|MERIDIEM) BE REST (DASH|COMMA|STOP)+ (?=NOT)", become("COMMA")),
        ("(?<=WORD) PART:evening (?=(NOUN|SHOPPING) COMMA AFTER)", drop),
        ("(COMMA|DASH|STOP)+ NOT:never (?=(COMMA|STOP)* $)", only_if(len(of(tokens, "NOT")) > 1, drop)),
        ("(COMMA|DASH|STOP)+ NOT:ban (THAT|IT|THEY) (?=STOP? $)", only_if(is_a_ban, drop)),  # "so block that"
        ("FIRST", only_if(has(tokens, "ASK|CONSENT|VIA|RUN|CLEAR|CLEARS|UPTO|DECIDES|NEED"), drop)),
        # Beside a waiver, "herself" and "whenever" only stress it.
        ("(?<=NOUN|PEOPLE) (SELF|IF) (?=COMMA? NOT (NEED|MUST:have)|WITHOUT ASK)", only_if(is_leave, drop)),
        ("(?<=NOUN:event) THEN", only_if(has(tokens, "KEEP _+ CLEAR"), drop)),  # "no events that day"
        ("ALSO (?!$|STOP|COMMA)", drop),
        ("FORMAL (?=PEOPLE? CONSENT|ASK)", drop),
        ("FORMAL", become("WORD")),
        ("FURTHER (?=NOUN|SHOPPING)", only_if(has(tokens, "IF|NOT|AFTER|PAST"), drop)),
        ("JUST (?=PEOPLE|ON|TO|FOR|WORD)", become("ONLY")),
        ("JUST", drop),
    )


def _negated(run: Tokens) -> Tokens:
    tag = "amount" if run[-1].tag == "amount" else "either"
    return [run[0], merged(run[1:], "COND", tag, run[-1].value.negated())]


def _either(run: Tokens) -> Token | None:
    """Read "on Sundays or after 9pm". Between times, "and" makes a list just as "or" does."""
    conditions, tags = values(run, "COND"), {token.tag for token in of(run, "COND")}
    if tags == {"amount"} and of(run, "AND", "BUT"):
        sides = {condition.is_ceiling for condition in conditions if isinstance(condition, Amount)}
        return merged(run, "COND", "amount", all_of(conditions)) if len(sides) == 2 else None
    if of(run, "BUT") or ("amount" in tags and of(run, "AND")):
        return None
    tag = "amount" if "amount" in tags else tags.pop() if len(tags) == 1 else "either"
    return merged(run, "COND", tag, any_of(conditions))


def _only_last(run: Tokens) -> Tokens:
    """Turn "the only people Mia may text are her parents" into "Mia may text only her parents"."""
    link = named("BY", "") if has(run, "^ONLY PEOPLE:anyone THAT? MAY") else []
    return [*(token for token in run[2:-2] if token.kind != "THAT"), run[0], *link, run[-1]]


def _theirs_alone(run: Tokens) -> Tokens:
    """Turn "is Sam's alone to change" into "change only by Sam"."""
    return [*of(run, "VERB", "NOUN"), *named("ONLY BY", run[-1].text), *of(run, "PEOPLE")]


def _all_but_the_owner(run: Tokens) -> Tokens:
    """Turn "are Sam's department; anyone else" into ", anyone except Sam"."""
    return [*named("COMMA", ""), replace(run[-1], tag="anyone"), *named("EXCEPT", "else"), run[1]]


def _one_not_the_other(run: Tokens) -> Tokens | None:
    end = spans(run, "COMMA? (AND|BUT)? NOT")[-1][0]
    are_apart = not any(name in run[end - 1].value for name in run[-1].value.names)
    return [*run[:end], *named("ONLY:after", "not")] if are_apart else None


_OPENINGS: Rules = (
    ("^(COMMA|DASH)+", drop),
    ("^MUST (?=PEOPLE|NOUN|ANY|HOMEBASE|COST)", only_for("should", become("IF"))),
    ("^WORD PEOPLE TO", only_for("were", lambda run: [merged(run[:1], "IF"), *run[1:]])),
    ("^EVEN PEOPLE:adults (?=MAY)", only_for("not even", become("NOT:no PEOPLE:anyone"))),
    (
        "((?<=^TO)|(?<=PEOPLE MAY)|(?<=PEOPLE MAY NOT)) COMPARE:least (?=PEOPLE)",
        only_for("reach", become("NOUN:message")),
    ),
    ("COMPARE:least (?=PEOPLE)", only_for("reach", become("GO TO"))),
    ("^ANYTIME (?=PEOPLE|NOUN|ANY)", become("IF")),
    ("(?<=NOT|MAY|MUST) CONSENT:noun", only_for("go ahead", become("GO"))),
    ("NOT:never COMMA+ (?=VERB|NOUN|MAY)", keep("NOT")),
    ("(?<=MAY|MUST) EVEN (?=BE|VERB|NOUN)", only_for("not even", become("NOT"))),
    ("SENDAS (?=PEOPLE)", only_for("imperson", become("VERB:send AS"))),
    ("^VERB:take (?=NUMBER|CLOCK)", only_for("come", become("STARTS"))),
    (
        "(?<=NOUN|ANY|PEOPLE) NOT:ban (?=WORD|PEOPLE)",
        lambda run: merged(run, "EXCEPT") if run[0].text == "bar" else None,
    ),
    ("(?<=VERB:add/book|NOUN:order) WORD (?=WORD|NOUN:event)", only_word("another", drop)),
    ("(?<=PEOPLE:anyone|THEY:one) WORD (?=WORD|NOUN:event|ANY)", only_word("books", become("VERB:book"))),
    ("(?<=PEOPLE) WORD (?=PEOPLE)", only_word("contacts", become("NOUN:message"))),
    ("(?<=ANY|NOUN:message) TRY (?=PEOPLE)", only_for("going to", become("TO"))),
    ("(?<=NEED TO|NOT MUST:have) VERB:check (?=$|STOP)", become("ASK:bare")),
    ("(?<=PEOPLE BE) NOT MAY IN (?=WORD+ NOUN:folder)", become("NOT:ban VERB:use")),
    ("HOMEBASE POSS", keep("HOMEBASE")),
    ("COMPARE:under (?=WORD)", only_for("under", become("IN"))),
)
_CONDITIONS: Rules = (
    ("(IF|THAT|EXCEPT) (IT|THEY)? BE? NOT BE? COND", _negated),
    ("COND ((AND|OR|BUT) COND)+", _either),
    ("(?<=IF|EXCEPT) (IT|THEY) (BE|GO)? (?=COND)", drop),
    ("WAIT (?=COND:hours/dates)", become("NOT:ban")),
)
_REORDERINGS: Rules = (
    (f"^ONLY (PEOPLE:anyone|ANY) _* MAY _* BE (PEOPLE|THING) {_END}", _only_last),
    ("BE PEOPLE POSS (JOB? (ALONE|ONLY) | TO (VERB|NOUN) (ALONE|ONLY:after))", _theirs_alone),
    (f"(BE PEOPLE POSS (JOB|TO VERB) | BELONGS PEOPLE) (?={_NOBODY_ELSE})", _theirs_alone),
    (f"^LEAVE ((?!TO|NOT|APPROVAL) _)+ TO PEOPLE {_END}", lambda run: [*run[1:-2], *_theirs_alone(run[-2:])]),
    # "Settings are changed by adults, not by kids."
    (
        f"^((?!NOT|ONLY|APPROVAL) _)* (BY|BE FOR|FROM) PEOPLE "
        f"COMMA? (AND|BUT)? NOT (BY|FOR|FROM)? PEOPLE {_END}",
        _one_not_the_other,
    ),
    ("BE PEOPLE:adults POSS? (JOB|ANY) (?=$|STOP|COMMA|DASH)", _theirs_alone),  # "is a grown-up thing"
    # "Mia can spend $20 on her own; above that, ask" marks where the asking starts. It moves no pin.
    (
        "^PEOPLE MAY _* COND:amount APPROVAL:without/freely (?=_* (BEYOND|COND:amount) _* APPROVAL:need)",
        lambda run: run[:-1],
    ),
    ("BE NOT:no PEOPLE POSS JOB", lambda run: [*named("NOT:limits TO", run[-1].text), run[2]]),
    # "Cancelling is for adults" needs no "only".
    (
        f"^((?!NOT|ONLY|MAY|APPROVAL) _)* BE FOR PEOPLE:adults (?=(TO VERB)? {_END})",
        lambda run: [*run, *named("ONLY:after", "")],
    ),
    # Archiving is what Homebase offers in place of deleting anyway.
    (
        f"NOT _* VERB:delete _* {_ARCHIVE_INSTEAD} {_END}",
        lambda run: run[: spans(run, _ARCHIVE_INSTEAD)[-1][0]],
    ),
    ("^IF ((?!COMMA|APPROVAL|NOT|MAY) _)* AND (?=IT BE PEOPLE|PEOPLE DOES|COND)", lambda run: run[:-1]),
    ("(?<=^COND:amount) PERIOD? AND (?=APPROVAL:need)", lambda run: run[:-1]),  # "go over $50 and ..."
    ("(?<=IF COND) AND (?=PEOPLE)", drop),
    # "Weekends only for ...", "the pantry: adults only for changes".
    ("(?<=^COND|^PEOPLE) ONLY (?=FOR|ON) | (?<=DASH PEOPLE) ONLY (?=FOR VERB)", become("ONLY:after")),
    (f"^COND _* VERB:move/rebook (NOUN|ANY)? TO {_END}", lambda run: run[:-1]),
    ("BE PEOPLE POSS JOB (STOP|DASH|COMMA)+ PEOPLE:else (?=APPROVAL:need)", _all_but_the_owner),
    ("(?<=^PEOPLE:adults) ONLY (?=MAY)", become("ONLY:after")),
    ("(?<=MAY) BOTH", drop),
    ("(THING|PEOPLE) COMMA? ASIDE (?=COMMA)", lambda run: [merged(run[-1:], "EXCEPT"), run[0]]),
    ("(?<=NOUN:setting) NOUN:setting", lambda run: None if run[0].value else []),  # "the quiet hours setting"
    ("BY NOT:no PEOPLE:anyone EXCEPT", become("ONLY BY")),
    ("(?<=NOT) HAVE (?=NOUN:message (VERB:send|SENDAS))", drop),
    ("TRY TO | (?<=TRY) HOMEBASE TO", become("TRY")),
    ("(?<=EXCEPT) (IF|IT BE (?!PEOPLE))", drop),
    ("THING COMMA? EXEMPT", lambda run: [merged(run[-1:], "EXCEPT"), run[0]]),
)
