"""Forecasts, the stock check, and what marking an order does."""

import random
from datetime import UTC, date, datetime, timedelta

import pytest
from routine_kit import arrivals, count, inbox, runs, tick_at

from homebase.common.forecast import Forecast, forecast, say_forecast
from tests.helpers import edit_household, write_rules

START = datetime(2026, 3, 1, 12, tzinfo=UTC)


def days_left(*counts):
    """From (day, count) pairs: the range, in days after the last of them."""
    history = [(START + timedelta(days=day), number) for day, number in counts]
    now = history[-1][0]
    found = forecast(history, now)
    return found and ((found.earliest - now.date()).days, (found.latest - now.date()).days)


@pytest.mark.parametrize(
    "counts",
    [
        [(0, 97), (2, 85), (4, 72), (6, 60)],
        [(0, 40), (2, 28), (4, 16), (5, 84), (7, 72), (9, 60)],
        [(0, 96), (2, 840), (2.001, 84), (4, 72), (6, 60)],
        [(0, 108), (2, 96), (4, 8), (4.001, 84), (6, 72), (8, 60)],
        [(0, 120), (2, 108), (4, 9), (6, 84), (8, 72), (10, 60)],
        [(0, 120), (2, 108), (4, 960), (6, 84), (8, 72), (10, 60)],
        [(0, 24), (2, 12), (4, 0), (20, 0), (21, 72), (23, 60)],
        [(day / 4, 96 - day * 1.5) for day in range(25)],
    ],
    ids=["steady", "restock", "slip up", "slip down", "slip low, left", "slip high, left", "empty", "often"],
)
def test_sixty_at_six_a_day_last_about_ten_days(counts):
    soonest, latest = days_left(*counts)
    assert 7 <= soonest < 10 < latest <= 13


@pytest.mark.parametrize(
    "counts",
    [
        [(0, 50)],
        [(0, 50), (3, 40)],
        [(0, 50), (0.1, 45), (0.2, 40), (0.3, 35)],
        [(0, 50), (5, 50), (10, 50)],
        [(0, 10), (5, 20), (10, 30)],
        [(0, 100), (10, 99), (11, 50)],
    ],
)
def test_too_little_to_tell(counts):
    assert days_left(*counts) is None


def test_the_range_usually_holds_the_truth():
    chance, hits = random.Random(4), 0
    for _ in range(200):
        pace, stock, counts = chance.uniform(2, 8), 150.0, []
        for day in range(15):
            counts += [(day, round(stock))] if day % 2 == 0 else []
            stock -= pace * chance.uniform(0.5, 1.5) * (day < 14)
        soonest, latest = days_left(*counts)
        hits += soonest <= round(stock / pace) <= latest
    assert hits >= 180


@pytest.mark.parametrize(
    ("soonest", "latest", "said"),
    [
        (3, 5, "runs out in 3–5 days"),
        (-1, 2, "runs out in 0–2 days"),
        (-5, -1, "has probably run out since it was counted"),
        (22, 40, "runs out in 3–6 weeks"),
        (400, 900, "runs out in over a year"),
    ],
)
def test_a_forecast_in_words(soonest, latest, said):
    today = date(2026, 3, 1)
    assert say_forecast(Forecast(today + timedelta(soonest), today + timedelta(latest)), today) == said


def test_the_pantry_answers_with_the_forecast(home, clock):
    assert "too little to tell" in home.ask("how many diapers do we have?", "Sam").text
    for number in (84, 72, 60):
        clock.skip(days=2)
        count(home, "diapers", number)
    assert "60, runs out in 9–11 days" in home.ask("how many diapers do we have?", "Sam").text
    assert "diapers: 60, runs out in" in home.ask("what's in the pantry?", "Sam").text


def told(home):
    return [len(inbox(home, name, "Running low")) for name in ("Dana", "Sam", "Mia")]


def mark(home, state, **more):
    order = home.session("Dana").look().orders()[0].id
    assert (
        home.session("Dana").by_hand("purchase.mark", {"order": order, "state": state, **more}).outcome
        == "done"
    )


def test_one_order_and_one_notice_for_one_shortage(home, clock):
    for day, number in enumerate((14, 12, 13, 5, 0), start=3):
        tick_at(home, clock, f"03-0{day} 10:00")
        count(home, "diapers", number)
    [step], [notice] = runs(home), inbox(home, "Dana", "Running low")
    assert (step.action, step.person, step.outcome) == ("purchase.order", "Dana", "suggested")
    assert notice.body.startswith("Running low on diapers: 14 left.")
    assert notice.link == "https://shop.example.org/diapers"
    assert told(home) == [1, 0, 0]


def test_ordered_and_arrived_update_the_budget_and_the_pantry_and_rearm_it(home, clock):
    write_rules(home, "Never spend more than $80 a month on diapers.")
    home.tick()
    another = {"item": "diapers", "amount": "42.99"}
    assert home.check("purchase.order", "Dana", another).verdict == "suggest"
    mark(home, "ordered")
    assert home.check("purchase.order", "Dana", another).verdict == "refuse"
    tick_at(home, clock, "03-20 10:00")
    mark(home, "arrived")
    assert home.session("Dana").look().pantry()[0].count == 134
    tick_at(home, clock, "04-01 10:00")
    assert told(home) == [1, 0, 0]
    count(home, "diapers", 19)
    home.tick()
    assert told(home) == [2, 0, 0]
    assert [order.state for order in home.session("Dana").look().orders()] == ["prepared", "arrived"]


def test_a_restock_from_the_shop_rearms_it(home, clock):
    for number in (14, 80, 10):
        count(home, "diapers", number)
        home.tick()
        clock.skip(days=1)
    assert told(home) == [2, 0, 0]
    assert len(home.session("Dana").look().orders()) == 1


@pytest.mark.parametrize("state", ["prepared", "ordered"])
def test_nothing_is_said_while_an_order_is_in_hand(home, clock, state):
    home.ask("order diapers", "Sam")
    if state == "ordered":
        mark(home, state)
        count(home, "diapers", 21)
        count(home, "diapers", 18)
    tick_at(home, clock, "03-02 10:01", "03-05 10:00")
    assert (runs(home), told(home)) == ([], [0, 0, 0])


def test_a_dropped_order_is_not_prepared_again(home, clock):
    home.tick()
    mark(home, "dropped")
    tick_at(home, clock, "03-03 10:00")
    assert len(runs(home)) == 1


def test_it_goes_to_an_adult_whom_the_rules_let_order(home):
    write_rules(home, "Dana may not order diapers.")
    home.tick()
    assert told(home) == [0, 1, 0]


def test_a_prohibition_holds_and_the_shortage_is_still_told(home, clock):
    write_rules(home, "Never order diapers.")
    tick_at(home, clock, "03-02 10:00", "03-03 10:00")
    assert ([step.outcome for step in runs(home)], told(home)) == (["refused"], [1, 0, 0])
    assert home.session("Dana").look().orders() == []


def test_an_order_that_needs_a_yes_waits_for_it(home):
    write_rules(home, "Purchases over $40 need both parents to approve.")
    home.tick()
    assert ([step.outcome for step in runs(home)], told(home)) == (["waiting"], [1, 0, 0])
    assert home.session("Dana").look().orders() == []


def test_a_price_that_a_rule_needs_is_asked_for(home):
    write_rules(home, "Purchases over $40 need both parents to approve.")
    edit_household(home, " price: 42.99,", "")
    home.tick()
    assert "needs its price" in inbox(home, "Dana")[0].body


def test_at_night_the_order_is_prepared_and_the_notice_waits(home, clock):
    count(home, "coffee", 1)
    tick_at(home, clock, "03-02 23:00")
    assert len(home.session("Dana").look().orders()) == 2
    count(home, "coffee", 4)
    tick_at(home, clock, "03-03 08:00")
    assert arrivals(home, "Dana", "Running low on diapers") == ["03-03 08:00"]
    assert inbox(home, "Dana", "coffee") == []
