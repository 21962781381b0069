"""Amounts on the shopping list add up, and each person's part stays theirs."""

import itertools
import random

import pytest

from tests.helpers import everything_shown, propose, write_rules
from tests.scripted_planner import sure

NO_REMOVING = "Kids can't remove things from the shopping list."


def listed(home, reader="Dana"):
    return {
        item.name: item.quantity for item in home.session(reader).look().shopping() if item.name != "rice"
    }


def add(home, by, quantity=None, item="eggs", **more):
    return home.session(by).by_hand("shopping.add", {"item": item, "quantity": quantity, **more})


def take(home, by, quantity=None, item="eggs"):
    return home.session(by).by_hand("shopping.remove", {"item": item, "quantity": quantity})


def say(home, by, *lines):
    return [home.ask(line, by=by, conversation="one") for line in lines][-1]


@pytest.mark.parametrize(
    ("quantities", "total"),
    [
        ((6, 12), "18"),
        ((6, 6), "12"),
        (("a dozen", 6), "18"),
        (("a dozen",), "a dozen"),
        (("2 gallons", "a gallon"), "3 gallons"),
        (("1 lb", "1.5 pounds"), "2.5 lbs"),
        (("500g", "250 grams"), "750 g"),
        (("1 box", "2 boxes"), "3 boxes"),
        (("0.1 kg", "0,2 kg"), "0.3 kg"),
        (("2 bags", "500 g", "1 bag"), "3 bags + 500 g"),
        (("a few", 2, "A few"), "A few + 2"),
        (("2 x 500g", "2 x 500g"), "2 x 500g + 2 x 500g"),
        ((None, 12, None), "12"),
        ((6, 0), "6"),
        ((6, -2), "4"),
    ],
)
def test_amounts_add_up(home, quantities, total):
    for person, quantity in zip(itertools.cycle(("Dana", "Sam")), quantities):
        add(home, person, quantity)
    assert listed(home) == {"eggs": total}


@pytest.mark.parametrize(
    ("lines", "total"),
    [
        (["add 3 more"], "21"),
        (["add 3 more eggs"], "21"),
        (["add another"], "19"),
        (["make it 12"], "12"),
        (["make it two dozen"], "24"),
        (["make it 20 eggs"], "20"),
        (["change the eggs to 4 on the list"], "4"),
        (["we only need 2 eggs"], "2"),
        (["we need 30 eggs in total"], "30"),
        (["take 2 eggs off the list"], "16"),
        (["take 2 off"], "16"),
        (["add -3 eggs to the list"], "15"),
        (["actually 4"], "16"),
        (["actually 4", "no, 8"], "20"),
        (["make it 12", "undo that"], "18"),
        (["no"], "18"),
        (["no no"], "18"),
    ],
)
def test_following_up_an_add(home, lines, total):
    say(home, "Sam", "add 12 eggs")
    say(home, "Dana", "add 6 eggs", *lines)
    assert listed(home) == {"eggs": total}


def test_a_follow_up_keeps_the_unit_and_leaves_the_other_items(home):
    say(home, "Dana", "add 6 eggs and 2 gallons of milk", "add 1 more")
    assert listed(home) == {"eggs": "6", "milk": "3 gallons"}
    say(home, "Dana", "make it 1")
    assert listed(home) == {"eggs": "6", "milk": "1 gallon"}


def test_a_unit_needs_no_of(home):
    say(home, "Dana", "add 1.5 lbs of beef", "add 2 lbs beef", "add 500g flour", "add 250 g flour")
    assert listed(home) == {"beef": "3.5 lbs", "flour": "750 g"}


def test_correcting_an_item_that_waits_leaves_the_one_that_was_added(home):
    write_rules(home, "If Leo adds lemons to the list, ask Dana.")
    [step] = say(home, "Leo", "add 6 eggs and 2 lemons", "make it 3").steps
    home.approve(step.id, "Dana")
    assert listed(home) == {"eggs": "6", "lemons": "3"}


def test_taking_off_more_than_there_is_or_another_unit(home):
    add(home, "Dana", "2 cartons")
    add(home, "Sam")
    assert "couldn't take 500 g off" in take(home, "Dana", "500 g").result.text
    assert listed(home) == {"eggs": "2 cartons"}
    take(home, "Dana", 5)
    assert listed(home) == {}


@pytest.mark.parametrize("origin", ["hand", "planner", "mcp"])
@pytest.mark.parametrize(
    "args",
    [
        {"quantity": 0},
        {"quantity": "none"},
        {"quantity": -5},
        {"quantity": "-1 dozen"},
        {"quantity": 1, "total": True},
        {"quantity": 0, "total": True},
        {"quantity": "1 carton", "total": True},
        {"quantity": "a few", "total": True},
    ],
)
def test_lowering_is_removing(home, origin, args):
    write_rules(home, NO_REMOVING)
    add(home, "Dana", 18)
    step = propose(home, "shopping.add", "Mia", origin=origin, item="eggs", **args)
    assert (step.outcome, listed(home)) == ("refused", {"eggs": "18"})
    assert home.check("shopping.add", "Mia", {"item": "eggs", **args}).verdict == "refuse"


def test_a_child_who_may_not_remove_can_still_raise(home):
    write_rules(home, NO_REMOVING)
    add(home, "Dana", 6)
    say(home, "Mia", "add 2 eggs", "make it 12", "make it 3", "actually 1", "take 2 off", "add 0 eggs")
    assert listed(home) == {"eggs": "12"}


def test_an_edit_cannot_turn_an_add_into_a_lowering(home):
    write_rules(home, NO_REMOVING, "Kids need a parent's approval to add to the shopping list.")
    add(home, "Dana", 6)
    edited = home.session("Mia").edit(add(home, "Mia", 2).id, {"item": "eggs", "quantity": -6})
    assert (edited.outcome, listed(home)) == ("refused", {"eggs": "6"})


def test_amounts_that_wait_for_a_yes_are_all_added(home):
    write_rules(home, "Kids need a parent's approval to add to the shopping list.")
    waiting = [add(home, "Mia", 6), add(home, "Leo", 6)]
    add(home, "Dana", 6)
    for step in waiting:
        home.approve(step.id, "Dana")
    assert listed(home) == {"eggs": "18"}


@pytest.mark.parametrize(("hers", "his"), [(None, 12), (6, 12), (None, None), (6, None)])
def test_an_undo_takes_back_only_its_own_part(home, hers, his):
    first = add(home, "Dana", hers)
    add(home, "Sam", his)
    assert home.undo(first.id, "Dana").outcome == "undone"
    assert listed(home) == {"eggs": his and str(his)}


def test_undoing_a_removal_keeps_what_was_added_since_and_not_what_was_undone(home):
    first, _, removal = add(home, "Dana", 6), add(home, "Sam", 12), take(home, "Mia")
    add(home, "Leo", 1)
    home.undo(first.id, "Dana")
    assert listed(home) == {"eggs": "1"}
    home.undo(removal.id, "Mia")
    assert listed(home) == {"eggs": "13"}


@pytest.mark.parametrize("seed", range(5))
def test_undoing_every_lowering_in_any_order_leaves_the_sum_of_the_adds(home, seed):
    dice, adds, lowerings = random.Random(seed), {}, []
    for _ in range(12):
        person, number = dice.choice(("Dana", "Sam")), dice.randint(1, 9)
        if dice.random() < 0.6:
            adds[add(home, person, number).id] = number
        else:
            lowerings.append(take(home, person, dice.choice((number, None))).id)
    undone = [*lowerings, *dice.sample(sorted(adds), len(adds) // 2)]
    for step_id in dice.sample(undone, len(undone)):
        home.undo(step_id, "Dana")
    assert listed(home) == {"eggs": str(sum(adds[one] for one in adds if one not in undone))}


def test_a_secret_entry_outlasts_what_a_child_does_to_the_same_item(home):
    say(home, "Dana", "add 12 candles to the shopping list, keep it secret")
    assert add(home, "Mia", 2, "candles").result.text == "Added candles (2) to the shopping list."
    assert (listed(home, "Mia"), listed(home)) == ({"candles": "2"}, {"candles": "14"})
    add(home, "Mia", 1, "candles", total=True)
    assert listed(home) == {"candles": "13"}
    take(home, "Mia", item="candles")
    assert (listed(home, "Mia"), listed(home)) == ({}, {"candles": "12"})


def test_a_secret_addition_to_an_open_item_is_hidden(home, planner_reads):
    add(home, "Dana", 6)
    adding = sure("shopping.add+secret: add [quantity 777] [item eggs] to the shopping list,")
    planner_reads(sure("shopping.add: add [quantity 777] [item eggs] to the shopping list"))
    say(home, "Dana", planner_reads(adding, sure("secret: keep it secret")), "add 111 more")
    assert (listed(home, "Mia"), listed(home)) == ({"eggs": "6"}, {"eggs": "894"})
    assert "(777)" not in everything_shown(home, "Mia")
    look = home.session("Sam").look()
    assert set(look.kept_from(look.shopping()[-1])) == {"Mia", "Leo"}


def test_keeping_an_add_secret_afterwards_leaves_the_childs_own(home):
    say(home, "Dana", "add 12 candles to the shopping list")
    add(home, "Mia", 2, "candles")
    say(home, "Dana", "keep that secret from the kids")
    assert listed(home, "Mia") == {"candles": "2"}


@pytest.mark.parametrize("change", [add, take])
def test_changing_the_list_tells_nothing_to_someone_who_may_not_read_it(home, change):
    write_rules(home, "Leo can't see the shopping list.")
    add(home, "Dana", 6, "Eggs")
    there, not_there = change(home, "Leo", item="eggs"), change(home, "Leo", item="hams")
    assert there.result.text == not_there.result.text.replace("hams", "eggs")
    assert there.can_undo == not_there.can_undo


@pytest.mark.parametrize(
    ("lines", "total"),
    [
        (["add another milk"], "2"),
        (["add another milk", "add another milk"], "3"),
        (["add 2 more milk"], "3"),
        (["add 2 more"], "3"),
        (["add another"], "2"),
        (["add another gallon of milk"], "2 gallons"),
        (["add 2 more milk", "undo that"], None),
        (["add 2 milk"], "2"),
        (["add more milk"], None),
    ],
)
def test_more_counts_an_item_with_no_amount_as_one(home, lines, total):
    say(home, "Dana", "add milk to the list", *lines)
    assert listed(home) == {"milk": total}
