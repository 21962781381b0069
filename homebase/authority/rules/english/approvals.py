"""The many ways to say that somebody must agree, each reduced to one APPROVAL token.

Its tag says how it hangs on the statement: `need` ("ask Sam first"), `with` ("if Sam agrees"), `without`
("without asking"), `unless` ("until Sam agrees"), `waived` ("no need to ask") or `freely` ("feel free").
"""

from dataclasses import replace

from homebase.authority.rules.english.tokens import (
    Rules,
    Token,
    Tokens,
    apply,
    become,
    drop,
    has,
    merged,
    of,
    only_for,
    only_if,
    spans,
    wording,
)
from homebase.authority.rules.meaning import Approvers, NotUnderstood, any_adult
from homebase.household.model import Household

_WHO = "(PEOPLE|STRANGER)"
_NOUN = "CONSENT:noun/either/ok"
_OBJECT = "(IT|THEY|THAT)"
# What may stand between "without", "unless" or "if" and the approval itself.
_LEAD_IN = "(THEY|IT|HOMEBASE|PEOPLE:we)? (BE|HAVE|GET)*"
_VERB = "CONSENT:verb/either/ok"
_AGREES = "(MUST CONSENT | HAVE CONSENT:done/verb | CONSENT:verb/either | MUST? DECIDES)"
_STRANGE = "(PEOPLE (AND|OR))? WORD ((AND|OR) PEOPLE)?"
# In order: a longer wording must be tried before a shorter one takes part of it.
_WORDINGS = (
    f"(ONLY {_WHO}|{_WHO} (ALONE|ONLY:after)) MAY? ({_VERB}|DECIDES)",  # only Sam can approve
    f"(GO|VERB:send) TO {_WHO} FOR ({_NOUN}|DECISION)",  # goes to Sam for approval
    f"(GET|NEED|HAVE) {_WHO} TO {_VERB}",  # needs Sam to agree
    f"{_WHO} BOTH? (MUST|TRY|MAY) BOTH? (BE|GET) ASK",  # Sam must be asked
    f"(?<!IF) {_WHO} TRY {_VERB} | ^{_WHO} TO {_VERB}",  # Sam wants to approve
    f"{_WHO} (HAVE|BE|GET) BE? ASK (?!TO|FOR|{_WHO}|CONSENT)",  # Sam is asked
    f"{_WHO} BOTH? (MUST BOTH? {_VERB} | HAVE BOTH? CONSENT:done/verb)",  # Sam must agree
    f"{_WHO} BOTH? (CONSENT:verb | CONSENT:either (?!NEED|BE|FROM) | MUST? DECIDES | CLEARS)",  # Sam agrees
    f"(?<=WITHOUT) {_WHO} (ASK:bare|VERB:check)",  # without Sam checking
    f"(?<=EXCEPT|UNTIL) {_WHO} HAVE? VERB:check",  # until Sam has checked
    f"(?<=EXCEPT|UNTIL|IF|AFTER) {_WHO} BOTH? CONSENT:ok/done",  # unless we okay it
    f"(?<=BE) DECISION FOR {_WHO} (TO VERB:add)?",  # a decision for Sam
    f"ASK FOR? ({_WHO} POSS?)? {_NOUN} ((FROM|OF) {_WHO})?",  # ask Sam's permission
    f"{_WHO} BOTH? POSS ({_NOUN}|DECISION)",  # Sam's approval
    f"(PEOPLE:adults/one/both | (?<=NEED) {_WHO}) CONSENT:noun/either",  # parental approval
    "(?<=NEED|WITHOUT|WITH|GET) PEOPLE CONSENT:ok",  # needs an adult OK
    f"({_NOUN} (FROM|BY|OF) | CONSENT:done (BY|WITH)) {_WHO} BOTH?",  # a yes from Sam
    f"{_NOUN} BE? NEED (FROM|BY) {_WHO}",  # approval is needed from Sam
    f"ASK {_WHO} (FOR {_NOUN} | TO {_VERB} | DECISION)",  # ask Sam to approve
    f"ASK {_WHO} (?!TO|POSS)",  # ask Sam
    f"(UPTO|VIA|VERB:check BY) {_WHO} (DECISION|FOR {_NOUN})?",  # up to Sam
    f"(?<=NEED|WITHOUT) {_WHO} (?!TO (?!VERB|NOUN)|POSS)",  # needs Sam
    f"VERB:take (PEOPLE:both | {_WHO} (?=TO)) | NEED BOTH (?!PEOPLE)",  # takes both parents
    "((?<=MUST BE|MUST GET|EXCEPT BE|IT BE|THEY BE)|(?<=EXCEPT|UNTIL|IF)) CONSENT:done",  # must be approved
    "(?<=NEED|WITHOUT|WITH|GET|HAVE) CONSENT:ok | CONSENT:ok (?=BE? NEED)",  # needs an OK
    f"(?<!BE) ASK (?!{_WHO}|WORD)",  # ask
    "((?<=^NOT MUST)|(?<=^BE NOT MUST)) ASK:bare (?=PEOPLE POSS NOUN)",  # no need to confirm Sam's events
    "(?<=DASH) PEOPLE:both (?=COMMA? ($|STOP))",  # over $100: both parents
)


def approvals(tokens: Tokens, household: Household) -> Tokens:
    def approval(run: Tokens) -> Token:
        return merged(run, "APPROVAL", "need", _approvers(run, household))

    def around_object(run: Tokens) -> Tokens:
        return [approval([run[0], *run[-2:]]), *run[1:-2]]

    preparations: Rules = (
        (f"{_STRANGE} (?=POSS {_NOUN}|BOTH? MUST BOTH? CONSENT|CONSENT:verb)", _stranger),
        (f"((?<=ASK|UPTO|VIA)|(?<=CONSENT FROM|CONSENT BY)) {_STRANGE}", _stranger),
        ("(?<=ASK|NEED) ONLY (?=PEOPLE)", drop),
        ("(?<=ASK PEOPLE) CALLED (?=NOUN|VERB)", only_for("about", become("FOR"))),
        # "If Mia asks" is about who makes the request.
        ("(?<=IF PEOPLE) ASK ((?=TO|HOMEBASE) | FOR (?!CONSENT))", become("TRY")),
        ("(?<=EXCEPT PEOPLE|IF PEOPLE) ASK (?=$|COMMA|STOP)", become("DOES")),
        (
            "(?<=COMMA|WITHOUT|EXCEPT) ELSE (?=MUST? CONSENT)",
            only_if(has(tokens, "PEOPLE:one/adults"), become("PEOPLE:other")),
        ),
        (
            f"THEIR (?={_NOUN}|DECISION) | (?<=ASK|VIA|UPTO) (THEY:one|THEIR) | THEY:one (?={_AGREES})",
            lambda run: _antecedent(tokens, run[0]),
        ),
        (f"VERB:give THEIR? {_NOUN} (FOR|ON|TO (?!VERB|NOUN))?", become("CONSENT:verb")),
        ("(?<=NOT MUST:have) CONSENT:verb", only_for("confirm", become("ASK:bare"))),
        ("(?<=WITH|WITHOUT|NEED|GET) BOTH (?=CONSENT:noun)", become("PEOPLE:both")),  # "both our signatures"
        (f"(?<=PEOPLE) MAY (?={_VERB})", only_if(has(tokens, "HINT:any|^PEOPLE:or/one MAY"), become("MUST"))),
        ("(?<=PEOPLE) BE TO (?=GET|ASK)", become("MUST")),
        (
            "((?<=UNTIL PEOPLE HAVE)|(?<=EXCEPT PEOPLE HAVE)) VERB:read",
            only_for("seen", become("CONSENT:done")),
        ),
        # "No order goes through."
        (f"VIA (?!{_WHO}|THEY|THEIR|WORD|BOTH)", only_if(has(tokens, "NOT"), become("GO"))),
        ("(?<=NEED) ASK:bare (?=BY|WITH)", become("CONSENT:done")),
        (
            "(?<=DASH|COMMA) NOT:no (CONSENT:noun/either/ok|ASK) (?=$|STOP)",
            only_if(has(tokens, "MAY|APPROVAL:freely"), become("APPROVAL:without")),
        ),
        (
            "((?<=BEYOND COMMA)|(?<=COND:amount COMMA)) (BOTH|PEOPLE:both) (?=$|STOP)",
            become("NEED PEOPLE:both"),
        ),
        (f"BE? NOT:no NEED FOR (PEOPLE:adults/us/one/anyone) TO {_VERB}", become("NOT MUST:have ASK:bare")),
        (f"^NOT:no PEOPLE:anyone MUST:have {_VERB}", become("NOT MUST:have ASK:bare FOR")),
        ("THAT BE (?=DECISION|PEOPLE POSS DECISION|UPTO)", become("BE")),
        ("(?<=^HAVE PEOPLE|PEOPLE MUST) CONSENT:noun", only_for("look", become("CONSENT:verb"))),
        (f"^HAVE (?={_WHO} CONSENT)", drop),  # "have Dana approve"
        ("MUST (?=MUST)", drop),  # "would need to"
        (f"(?<=PEOPLE) MAY (?={_VERB})", only_for("get", become("MUST"))),
        ("PEOPLE:both POSS DECISION COMMA PEOPLE:and POSS COMMA?", lambda run: approval(run[4:5])),
        (f"(RUN|CLEAR|CLEARS) ((?!PAST|BY|WITH|STOP|DASH) _)* (PAST|BY|WITH) {_WHO}", around_object),
    )
    leftovers: Rules = (
        ("CONSENT:noun/either", lambda run: approval(run) if _is_sought(tokens, run[0]) else None),
        ("CONSENT:ok", become("MAY:fine")),
        (
            "PROMPTLY",
            only_if(has(tokens, "MAY (?!NOT)|APPROVAL:without|NOT MUST:have"), become("APPROVAL:freely")),
        ),
        ("(?<=NOUN|VERB|ANY) ALONE", only_if(not has(tokens, "LEAVE"), become("APPROVAL:without"))),
        ("APPROVAL:without/freely", lambda run: replace(run[0], value=any_adult(household))),
    )
    wordings = ((pattern, approval) for pattern in _WORDINGS)
    return _linked(_hinted(apply(tokens, [*preparations, *wordings, *leftovers])))


def _stranger(run: Tokens) -> Token | None:
    [word] = of(run, "WORD")
    return Token("STRANGER", word.text) if word.text.istitle() else None


def _antecedent(tokens: Tokens, pronoun: Token) -> Tokens | None:
    """Whose approval "his" is, when only one person is named."""
    named = [token for token in of(tokens, "PEOPLE") if token.tag == "named"]
    if len(named) != 1 or pronoun.text.lower() == "their":
        return None
    if has(tokens, "(?<!EXCEPT|TO|FOR) PEOPLE:named (POSS NOUN:order/message | MAY | NEED THEIR)"):
        return None  # nobody means "Leo's orders need Leo's approval"
    after = next(tokens[index + 1 :] for index, token in enumerate(tokens) if token is pronoun)
    return (
        [named[0], Token("POSS", "")]
        if pronoun.kind == "THEIR" and has(after, "^(CONSENT|DECISION)")
        else named
    )


def _is_sought(tokens: Tokens, consent: Token) -> bool:
    """True of "needs permission", but not of "Mia has permission to text", which grants it."""
    index = next(index for index, token in enumerate(tokens) if token is consent)
    return has(tokens[:index], "(NEED FOR?|WITHOUT|WITH|GET|NOT:no|(MUST|EXCEPT _?|IF _?) HAVE) $") or has(
        tokens[index + 1 :], "^ (BE? NOT? NEED|BEFORE)"
    )


def _approvers(run: Tokens, household: Household) -> Approvers:
    if strangers := of(run, "STRANGER"):
        return Approvers((), stranger=strangers[0].text)
    both = has(run, "BOTH|PEOPLE:both")
    groups = of(run, "PEOPLE")
    if len(groups) > 1:
        raise NotUnderstood.at(wording(run))
    if not groups or groups[0].tag in {"adults", "one", "both", "us", "we"}:
        return Approvers(household.adults, "all", at_least=2) if both else any_adult(household)
    [group] = groups
    if group.tag == "other":
        return Approvers(household.adults, besides_requester=True)
    if group.tag == "anyone" and not group.says("every"):
        return any_adult(household)
    if group.tag not in {"named", "and", "or"} or group.value.inverted:
        raise NotUnderstood(f"I couldn’t tell who must approve in “{wording(run)}”.")
    if outsiders := [name for name in group.value.names if not household.member(name)]:
        raise NotUnderstood(f"{outsiders[0]} is not a member of the household, so cannot approve anything.")
    return Approvers(group.value.members(household), "all" if group.tag == "and" else "any")


def _hinted(tokens: Tokens) -> Tokens:
    """Fold in an aside such as "(either one will do)"."""
    hints, found = of(tokens, "HINT"), of(tokens, "APPROVAL")
    if len(hints) != 1 or len(found) != 1 or found[0].value.besides_requester:
        return tokens
    approvers = found[0].value
    if hints[0].tag == "all":
        approvers = replace(approvers, needs="all", at_least=2)
    elif approvers.at_least > 1 or len(approvers.names) < 2:
        return tokens
    else:
        approvers = replace(approvers, needs="any")
    rules = [("APPROVAL", lambda run: replace(run[0], value=approvers)), ("(COMMA|DASH)? HINT", drop)]
    return apply(tokens, rules)


def _tagged(run: Tokens, tag: str) -> Token:
    return merged(run, "APPROVAL", tag, of(run, "APPROVAL")[-1].value)


def _held(run: Tokens) -> Tokens:
    """Read "hold orders for Sam's approval" as a plain requirement."""
    link = spans(run, "UNTIL|FOR")[-1][0]
    return [*run[1:link], _tagged(run[link:], "need")]


def _from_each(run: Tokens) -> Token | None:
    """Read "a yes from Dana and a yes from Sam"."""
    names = [name for approval in of(run, "APPROVAL") for name in approval.value.names]
    distinct = len(set(names)) == len(names) == 2
    return merged(run, "APPROVAL", "need", Approvers(tuple(names), "all")) if distinct else None


def _linked(tokens: Tokens) -> Tokens:
    need = "APPROVAL:need"
    return apply(
        tokens,
        [
            (f"WAIT ((?!STOP|DASH|APPROVAL) _)* (UNTIL|FOR) {_LEAD_IN} {need}", _held),
            (f"BE? (NEED|WAIT) UNTIL (?={_LEAD_IN} {need})", become("NEED")),
            (f"WITHOUT {_LEAD_IN} {need}", lambda run: _tagged(run, "without")),
            (f"(EXCEPT (WITH|IF|AFTER)?|UNTIL) {_LEAD_IN} {need}", lambda run: _tagged(run, "unless")),
            (f"BEFORE {_LEAD_IN} {need}", lambda run: _tagged(run, "unless")),
            (f"ONLY? (WITH|IF|AFTER) {_LEAD_IN} {need} (ONLY (?=$|STOP))?", lambda run: _tagged(run, "with")),
            (
                f"NOT (NEED (TO|FOR)?|MUST:have NEED?) (BE|HAVE|GET)* {need}",
                lambda run: _tagged(run, "waived"),
            ),
            (f"NEED NOT (BE|HAVE|GET)* {need} | NEED NOT:no {need}", lambda run: _tagged(run, "waived")),
            (f"NOT:no {need} BE? NEED | {need} BE? NOT NEED", lambda run: _tagged(run, "waived")),
            (f"^NOT {need} (?=BEFORE)", lambda run: _tagged(run, "waived")),
            (
                f"MUST? (NEED|BE|HAVE|GET|VERB:take)* {need} (BE? NEED | MUST BE GET)?",
                lambda run: _tagged(run, "need"),
            ),
            (f"{need} AND {need}", _from_each),
            (f"APPROVAL {_OBJECT} (?=$|STOP|COMMA|BEFORE|DASH)", lambda run: run[0]),
        ],
    )
