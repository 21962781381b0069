"""Recording what was spent, adding it up, and counting it towards budgets."""

import pytest

from tests.helpers import MONDAY, SUNDAY, everything_shown, propose, resolved, say, write_rules
from tests.scripted_planner import sure


def spend(home, amount, what, by="Dana", **more):
    return propose(home, "spending.add", by, amount=amount, what=what, **more)


def total(home, reader="Dana", **args):
    return propose(home, "spending.list", reader, **args).result.data["total"]


def place_order(home, item):
    number = propose(home, "purchase.order", "Dana", item=item).result.data["order"]
    home.session("Dana").by_hand("purchase.mark", {"order": number, "state": "ordered"})


@pytest.mark.parametrize(
    ("said", "amount"),
    [
        ("$1,204.50", "1204.50"),
        ("forty bucks", "40.00"),
        ("75 cents", "0.75"),
        ("4 dollars and 20 cents", "4.20"),
        ("$.99", "0.99"),
        ("1.2k", "1200.00"),
        ("twelve fifty", "12.50"),
    ],
)
def test_amounts_from_words(home, said, amount):
    [args] = resolved(home, f"spending.add: spent [amount {said}] on [what the tolls]")
    assert (args["amount"], args["what"]) == (amount, "tolls")


@pytest.mark.parametrize("said", ["$0", "-5", "a lot", "20 or 30", "one twenty"])
def test_an_amount_that_is_not_one_sum_above_zero_is_asked_about(home, said):
    assert "How much" in resolved(home, f"spending.add: spent [amount {said}] on [what tolls]")


@pytest.mark.parametrize(
    "args", [{"amount": 0}, {"amount": -3}, {"amount": "0.001"}, {"amount": "nan"}, {"day": "2026-03-03"}]
)
def test_bad_arguments_record_nothing(home, args):
    assert propose(home, "spending.add", "Dana", **{"amount": 5, "what": "gum"} | args).outcome == "refused"
    assert total(home) == "0.00"


@pytest.mark.parametrize(
    ("when", "start", "end"),
    [
        ("this month", "2026-03-01", "2026-04-01"),
        ("this week", "2026-03-09", "2026-03-16"),
        ("last week", "2026-03-02", "2026-03-09"),
        ("in August", "2025-08-01", "2025-09-01"),
        ("on Friday", "2026-03-06", "2026-03-07"),
        ("on the 20th", "2026-02-20", "2026-02-21"),
        ("this year so far", "2026-01-01", "2027-01-01"),
    ],
)
def test_periods_are_whole_and_have_been(home, clock, when, start, end):
    clock.set("2026-03-11T10:00")
    assert resolved(home, f"spending.list: what did we spend [when {when}]") == [{"start": start, "end": end}]


def test_totals_by_what(home):
    spend(home, 30, "gas", day="2026-02-27")
    spend(home, 40, "gas", day="2026-03-01")
    spend(home, "12.50", "lunch")
    last = spend(home, 41, "Gas", by="Sam")
    answer = propose(home, "spending.list", "Dana").result
    assert answer.text == "$93.50 was spent from Sun 1 Mar to Mon 2 Mar:"
    assert answer.lines == ("gas: $81.00 (2 times)", "lunch: $12.50")
    assert total(home, what="gas") == "111.00"
    home.session("Sam").undo(last.id)
    assert total(home) == "52.50"


def test_a_correction_replaces_the_amount(home, planner_reads):
    first = planner_reads(sure("spending.add: spent [amount 40] on [what gas]"))
    say(home, first, planner_reads(sure("amend: oops it was [amount 45]")))
    assert total(home) == "45.00"


@pytest.mark.parametrize("origin", ["planner", "hand", "mcp"])
def test_a_childs_record_waits_for_an_adult(home, origin):
    step = propose(home, "spending.add", "Mia", origin=origin, amount=4, what="stickers")
    assert (step.outcome, step.promotable, total(home)) == ("waiting", False, "0.00")
    home.session("Sam").approve(step.id)
    [bought] = home.session("Dana").look().purchases(MONDAY, SUNDAY)
    assert bought.person == "Mia"
    assert propose(home, "spending.remove", "Mia", origin=origin, id=bought.expense.id).outcome == "waiting"


def test_a_removed_record_comes_back_with_undo(home):
    number = spend(home, 9, "parking").result.data["id"]
    removal = home.session("Sam").by_hand("spending.remove", {"id": number})
    assert total(home) == "0.00"
    home.session("Sam").undo(removal.id)
    assert total(home) == "9.00"


def test_the_other_parents_record_of_the_same_money_is_pointed_out(home):
    spend(home, 60, "sitter")
    again = spend(home, 60, "the sitter", by="Sam")
    assert again.outcome == "waiting" and "Dana already recorded $60.00" in again.because


def test_spending_counts_towards_a_budget(home):
    write_rules(home, "Keep weekly spending under $100.")
    assert propose(home, "purchase.order", "Dana", item="diapers").outcome == "suggested"
    assert spend(home, 170, "groceries").outcome == "done"
    assert propose(home, "purchase.order", "Dana", item="diapers").outcome == "refused"


@pytest.mark.parametrize("order_first", [True, False])
@pytest.mark.parametrize(
    ("amount", "what", "expected"),
    [
        ("46.10", "diapers", "46.10"),
        ("42.99", "Amazon", "42.99"),
        ("9", "diapers", "51.99"),
        ("43", "gas", "85.99"),
    ],
)
def test_an_order_and_its_payment_count_once(home, order_first, amount, what, expected):
    write_rules(home, "Keep weekly spending under $65.")
    acts = [lambda: place_order(home, "diapers"), lambda: spend(home, amount, what)]
    if not order_first:
        write_rules(home, "Keep weekly spending under $500.")
    for act in acts if order_first else acts[::-1]:
        act()
    assert total(home) == expected
    write_rules(home, "Keep weekly spending under $65.")
    verdict = home.session("Dana").check("purchase.order", {"item": "coffee"}).verdict
    assert verdict == ("suggest" if float(expected) + 14.5 < 65 else "refuse")


def test_a_secret_purchase_is_in_no_total_of_those_it_is_kept_from(real_home, planner_reads):
    spend(real_home, 20, "gas")
    words = planner_reads(
        sure("spending.add+secret: spent [amount 317] on [what a necklace],"),
        sure("secret: don't tell [who Sam]"),
    )
    [step] = real_home.ask(words, "Dana").steps
    place_order(real_home, "coffee")
    assert (total(real_home), total(real_home, "Sam")) == ("351.50", "34.50")
    assert spend(real_home, 317, "necklace", by="Sam").outcome == "done"  # no "Dana already recorded"
    removal = real_home.session("Sam").by_hand("spending.remove", {"id": step.result.data["id"]})
    assert removal.outcome == "refused"
    assert "351.50" not in everything_shown(real_home, "Sam")


def test_house_rules_name_spending(home):
    write_rules(home, "The kids can't see our spending.", "Leo can't log spending.")
    assert propose(home, "spending.list", "Mia").outcome == "refused"
    assert (spend(home, 2, "gum", by="Leo").outcome, spend(home, 2, "gum", by="Mia").outcome) == (
        "refused",
        "waiting",
    )
    assert propose(home, "purchase.order", "Leo", item="coffee").outcome == "suggested"
