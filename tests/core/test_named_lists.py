"""Lists for a shop or a trip, beside the main shopping list."""

import pytest

from tests.helpers import propose, resolved, say, write_rules
from tests.scripted_planner import sure


def add(home, item, name=None, by="Dana", **more):
    return propose(home, "shopping.add", by, item=item, list=name, **more)


def listed(home, reader="Dana"):
    return [(item.list_name, str(item)) for item in home.session(reader).look().every_list()]


@pytest.mark.parametrize(
    ("said", "name"),
    [
        ("the grocery list", None),
        ("main", None),
        ("trader joes", "Trader Joe's"),
        ("the beach trip", "beach trip"),
    ],
)
def test_a_lists_name_is_spelt_one_way(home, said, name):
    add(home, "figs", "Trader Joe's")
    assert add(home, "ice", said).args.get("list") == name


def test_each_list_keeps_its_own_amounts_and_undo(home):
    add(home, "rice", "Costco", quantity=2)
    step = add(home, "rice", "costco", quantity=3)
    assert step.result.text == "The Costco list now has rice (5)."
    home.session("Dana").undo(step.id)
    assert listed(home) == [(None, "rice"), ("Costco", "rice (2)")]
    assert (
        propose(home, "shopping.list", "Leo").result.text
        == "On the shopping list: rice. Other lists: Costco (1)."
    )


def test_ticking_off_finds_the_list(home):
    for item, name in (
        ("rice", "Costco"),
        ("paper plates", "Costco"),
        ("hats", "Target"),
        ("hats", "packing"),
    ):
        add(home, item, name)
    assert resolved(home, "shopping.remove: got [item rice]") == [{"item": "rice"}]
    assert resolved(home, "shopping.remove: got [item the plates]") == [
        {"item": "paper plates", "list": "Costco"}
    ]
    assert (
        resolved(home, "shopping.remove: got [item hats]")
        == "Which one: the Target list or the packing list?"
    )
    assert propose(home, "shopping.remove", "Sam", origin="mcp", item="hats").outcome == "refused"
    assert propose(home, "shopping.remove", "Sam", origin="mcp", item="paper plates").outcome == "done"
    assert listed(home) == [(None, "rice"), ("Costco", "rice"), ("Target", "hats"), ("packing", "hats")]


def test_clearing_one_list_leaves_the_others(home):
    add(home, "foil", "Costco")
    for line in ("clear the [list costco] list", "got [item everything on the Costco list]"):
        assert resolved(home, f"shopping.remove: {line}") == [{"item": "foil", "list": "Costco"}]
    assert resolved(home, "shopping.remove: got [item everything]") == [{"item": "rice"}]


def test_a_packing_list_is_neither_ordered_nor_stock(home):
    add(home, "coffee", "camp packing")
    add(home, "foil", "Costco")
    assert [one["item"] for one in resolved(home, "purchase.order: order [item everything on my list]")] == [
        "rice"
    ]
    assert [one["item"] for one in resolved(home, "purchase.order: order [item the Costco list]")] == ["foil"]
    assert "not to buy" in resolved(home, "purchase.order: order [item everything on the packing list]")
    assert propose(home, "pantry.set", "Dana", item="coffee", count=0).instead is not None
    add(home, "coffee", "Costco")
    assert propose(home, "pantry.set", "Dana", item="coffee", count=0).instead is None


def test_follow_ups_stay_on_the_list(home, planner_reads):
    first = planner_reads(sure("shopping.add: add [item rice] to the [list Costco] list"))
    say(home, first, "make it 3", planner_reads(sure("more: and [item foil]")))
    assert listed(home) == [(None, "rice"), ("Costco", "rice (3)"), ("Costco", "foil")]


def test_a_list_of_secrets_has_no_name_for_those_they_are_kept_from(real_home, planner_reads):
    words = planner_reads(
        sure("shopping.add+secret: add [item a kayak] to the [list anniversary] list,"),
        sure("secret: don't tell [who Sam]"),
    )
    real_home.ask(words, "Dana")
    assert ("anniversary", "kayak") in listed(real_home)
    assert propose(real_home, "shopping.list", "Sam").result.text == "On the shopping list: rice."
    propose(real_home, "shopping.remove", "Sam", item="kayak")
    assert ("anniversary", "kayak") in listed(real_home)


def test_rules_about_the_shopping_list_cover_every_list(home):
    write_rules(home, "The kids can't add to the shopping list.")
    assert add(home, "gum", "Target", by="Leo").outcome == "refused"
