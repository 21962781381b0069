"""Numbers, sums of money and the comparisons made with them."""

from decimal import Decimal

from homebase.authority.rules.conditions import Amount, all_of
from homebase.authority.rules.english.tokens import (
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
    values,
    wording,
)
from homebase.authority.rules.meaning import NotUnderstood
from homebase.household.model import Household

_COMPARISONS = {"over": ">", "least": ">=", "under": "<", "most": "<="}
_CURRENCY_WORDS = {"EUR": ("€", "eur"), "GBP": ("£", "pound", "quid", "gbp")}
_DOLLAR_WORDS = ("$", "dollar", "buck", "usd")
_SUM = "NUMBER:digits/word"
_PRICED = "(THAT|IF)? (IT|THEY)? (BE TRY|MUST (?=COST)|BE TO)? COST* (BE|GO|RUN|OF|FOR|AT)? COST* COND:amount"
_RUNNING_TOTAL = "(PEOPLE:us|PERIOD|NOUN:spend|COST|SPAN|POSS)+"  # "push the month's spending over $800"


def numbers(tokens: Tokens) -> Tokens:
    one = only_word("one", lambda run: merged(run, "NUMBER", "word", Decimal(1)))
    return apply(
        tokens,
        [
            ("IT (?=NUMBER:word|CURRENCY|MERIDIEM|OCLOCK) | (?<=NUMBER:word) IT", one),
            ("NUMBER:word (AND? NUMBER:word)+", _spelled_out),
        ],
    )


def _spelled_out(run: Tokens) -> Token | None:
    """Read "two hundred and fifty", but not "eight thirty" or "nine and five"."""
    total = current = Decimal(0)
    for index, token in enumerate(run):
        if token.kind == "AND":
            if run[index - 1].value < 100:
                return None
        elif token.value == 1000:
            total, current = total + (current or 1) * 1000, Decimal(0)
        elif token.value == 100 and current < 100:
            current = (current or Decimal(1)) * 100
        elif current % 100 == 0 or (current % 100 >= 20 and current % 10 == 0 and token.value < 10):
            current += token.value
        else:
            return None
    return merged(run, "NUMBER", "word", total + current)


def amounts(tokens: Tokens, household: Household) -> Tokens:
    def money(run: Tokens) -> Token:
        ours = _CURRENCY_WORDS.get(household.currency, _DOLLAR_WORDS)
        if not all(word.text.lower().startswith(ours) for word in of(run, "CURRENCY")):
            raise NotUnderstood(
                f"“{wording(run)}” is not in this household’s currency, {household.currency}."
            )
        cents = values(run, "NUMBER")[0] * 100
        if cents % 1 or cents >= 10**11:
            raise NotUnderstood.at(wording(run))
        return merged(run, "MONEY", value=int(cents))

    def bare(run: Tokens) -> Tokens | None:
        # "Order more than 5" counts things; "orders over 50" and "spend more than 50" count money.
        about_money = has(tokens, "NOUN:spend|COST") or run[0].text.lower() in {"over", "above", "under"}
        return [run[0], money(run[1:])] if about_money and has(tokens, "NOUN:spend/order|COST") else None

    return apply(
        tokens,
        [
            (f"CURRENCY:sign {_SUM} CURRENCY? | {_SUM} CURRENCY", money),
            # After people, a bare number is an age.
            (f"(?<!PEOPLE) (COMPARE|UPTO) {_SUM} (?!MERIDIEM|WORD|NOUN|ANY|UNIT|OCLOCK|NUMBER)", bare),
            ("(PAST|AFTER) (?=MONEY)", become("COMPARE:over")),
            (
                "VIA (?=MONEY|IT|THAT)",
                lambda run: become("GO COMPARE:over")(run) if run[0].text.endswith("past") else None,
            ),
            ("LIMIT (?=MONEY) (?<=(NOUN|COST|IT) LIMIT)", only_word("tops", become("COMPARE:over"))),
            ("(?<=IF) PEOPLE? HAVE? NOUN:spend (?=MONEY (?!ORMORE|ORLESS))", _once_spent),
            ("(?<=PEOPLE MAY NOUN:spend) MONEY", lambda run: [Token("UPTO", "up to"), *run]),
            ("(UPTO|IN) (?=MONEY)", become("COMPARE:most")),
            ("(BETWEEN MONEY AND | FROM? MONEY TO) MONEY", _range),
            ("COMPARE MONEY", lambda run: _amount(run, _COMPARISONS[run[0].tag])),
            ("FROM MONEY WORD", lambda run: _amount(run, ">=") if run[-1].says("up") else None),
            ("(NOT:ban|ENDS) AT (?=MONEY)", only_for(("stop", "end"), become("LIMIT"))),
            ("AT? MONEY ORMORE", lambda run: _amount(run, ">=")),
            ("AT? MONEY ORLESS", lambda run: _amount(run, "<=")),
            (
                "(AT|TO)? MONEY",
                only_if(has(tokens, "LIMIT|(NOT:ban|ENDS) AT CURRENCY"), lambda run: _amount(run, "<=")),
            ),
            ("HAVE (?=(COND:amount|PERIOD|NOUN:spend/order)* LIMIT)", drop),
            # "Over that" and "anything more" point at an earlier amount.
            ("(COMPARE:over|PAST) (THAT COST? | IT (?=$|STOP|COMMA|MAY|MUST|NEED|BE|GET))", become("BEYOND")),
            ("(?<=ANY|NOUN) (MORE | (COMPARE:over|PAST) (?=NEED|MUST|BE|COMMA))", become("BEYOND")),
            ("COMPARE:under THAT COST?", become("BEYOND:under")),
            ("COST PEOPLE:us", keep("COST")),
            (_PRICED, _priced),
            (f"MUST? VERB:move/add/take (?={_RUNNING_TOTAL} COND:amount) PEOPLE:us?", become("NOUN:spend")),
            ("(?<=SPAN) POSS | MAY COST (?=$|STOP|BE|COND)", drop),
            ("COND:amount (COST|EACH)+", keep("COND")),
            ("COST (?=NOUN:spend/order|PERIOD|LIMIT) | (?<=NOUN:spend) COST", drop),
        ],
    )


def _once_spent(run: Tokens) -> Tokens | None:
    """Read "once we have spent $400" as going over it."""
    return [*of(run, "PEOPLE"), run[-1], Token("COMPARE", "", "over")] if run[-1].says("spent") else None


def _amount(run: Tokens, comparison: str) -> Token:
    return merged(run, "COND", "amount", Amount(comparison, values(run, "MONEY")[0]))


def _range(run: Tokens) -> Token:
    low, high = values(run, "MONEY")
    return merged(run, "COND", "amount", all_of([Amount(">=", low), Amount("<=", high)]))


def _priced(run: Tokens) -> Tokens:
    """Reduce "that costs over $50" to the amount alone."""
    if has(run, "(THAT|IF) _* MUST"):  # "that would cost" obliges nobody
        return of(run, "IF", "COND")
    return [*of(run, "IF", "MUST"), *named("MUST" if has(run, "BE TO") else "", "is to"), run[-1]]
