"""Rules and budgets go by the higher of a stated price and the pantry's."""

from decimal import Decimal

import pytest

from tests.helpers import propose, write_rules

BUDGET = "Don't spend more than $100 a month."
COUNTED = "$429.90 at the usual price of diapers, not the stated $1.00"


def orders(home):
    return [(order.item, order.amount, order.state) for order in home.session("Dana").look().orders()]


def test_a_low_price_in_words_does_not_get_under_a_budget(home):
    write_rules(home, BUDGET)
    reply = home.ask("order 10 diapers for $1", by="Dana")
    assert [step.outcome for step in reply.steps] == ["refused"]
    assert COUNTED in reply.text
    assert orders(home) == []


@pytest.mark.parametrize("origin", ["mcp", "hand", "routine"])
def test_nor_does_one_through_another_door(home, origin):
    write_rules(home, BUDGET)
    step = propose(home, "purchase.order", "Dana", origin=origin, item="diapers", quantity=10, amount=1)
    assert step.outcome == "refused"


def test_a_check_goes_by_the_same_figure_and_names_it(home):
    write_rules(home, BUDGET)
    low = home.check("purchase.order", "Dana", {"item": "diapers", "quantity": 10, "amount": 1})
    assert (low.verdict, COUNTED in low.because) == ("refuse", True)
    assert home.check("purchase.order", "Dana", {"item": "diapers", "quantity": 10}).verdict == "refuse"
    assert home.check("purchase.order", "Dana", {"item": "diapers", "quantity": 2}).verdict == "suggest"


@pytest.mark.parametrize(
    ("item", "verdict"),
    [
        *((item, "refuse") for item in ("Diaper", "dipers", "daipers", "Huggies diapers", "dia pers")),
        *((item, "refuse") for item in ("diapers size 3", "diapers (overnight)", "a box of diapers for Leo")),
        *((item, "suggest") for item in ("diaper cream", "coffee mug", "toffee", "wipers")),
    ],
)
def test_another_spelling_has_the_price_and_another_thing_does_not(home, item, verdict):
    write_rules(home, BUDGET)
    assert propose(home, "purchase.order", "Dana", item=item, quantity=10, amount=1).verdict == verdict


def test_a_low_answer_to_the_price_question_does_not_count(home):
    write_rules(home, BUDGET)
    asked = home.ask("order 10 Huggies overnight diapers", by="Dana")
    assert asked.question == "About how much will it cost in all?"
    assert home.ask("$1", by="Dana", conversation=asked.conversation).steps[0].outcome == "refused"


def test_the_approver_sees_both_figures_and_the_order_keeps_the_higher(home):
    write_rules(home, "Any order over $75 needs the other parent's approval.")
    [step] = home.ask("order 10 diapers for $1", by="Dana").steps
    assert step.approvers == ["Sam"]
    assert ("Total", COUNTED) in step.preview.details
    home.approve(step.id, "Sam")
    assert orders(home) == [("diapers", Decimal("429.90"), "prepared")]


def test_an_edit_cannot_lower_the_price(home):
    write_rules(home, BUDGET, "The kids can't order anything without a parent's OK.")
    step = propose(home, "purchase.order", "Mia", item="diapers")
    assert (
        home.session("Mia").edit(step.id, {"item": "diapers", "quantity": 10, "amount": 1}).outcome
        == "refused"
    )


def test_a_higher_stated_price_counts_as_it_is(home):
    write_rules(home, BUDGET)
    step = propose(home, "purchase.order", "Dana", item="coffee", amount=101)
    assert (step.outcome, step.summary) == ("refused", "order 1 × coffee ($101.00)")


@pytest.mark.parametrize(("by", "counted", "then"), [("Mia", "85.98", "refuse"), ("Dana", "1", "suggest")])
def test_only_an_adult_can_say_that_less_was_paid(home, by, counted, then):
    write_rules(home, BUDGET)
    order = propose(home, "purchase.order", by, item="diapers", quantity=2).result.data["order"]
    step = home.session(by).by_hand("purchase.mark", {"order": order, "state": "ordered", "amount": 1})
    if by == "Mia":
        assert "$85.98 as ordered, not the stated $1.00" in step.summary
        home.approve(step.id, "Sam")
    assert orders(home) == [("diapers", Decimal(counted), "ordered")]
    assert home.check("purchase.order", "Dana", {"item": "diapers"}).verdict == then


def test_the_pantrys_brand_has_its_price(sample_home):
    order = {"item": "Sunny Chews", "quantity": 10, "amount": "1"}
    assert sample_home.check("purchase.order", "Dana", order).verdict == "ask"
