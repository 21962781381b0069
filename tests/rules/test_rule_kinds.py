"""A kind of thing is never signed as if Homebase knew its members."""

import pytest

from homebase import BadInput
from homebase.authority.facts import Facts
from homebase.authority.rules.kind_lists import MEMBERS
from tests.helpers import write_rules


def order(home, item):
    return home.check("purchase.order", "Mia", {"item": item}).verdict


@pytest.mark.parametrize(
    "kind",
    ["toys", "Toys", "candy", "soda", "snacks", "video games", "makeup", "medicine", "clothes", "books",
     "antiques", "skincare", "souvenirs", "stationery", "art supplies", "milk or knickknacks"],
)  # fmt: skip
def test_a_kind_is_asked_about_whether_or_not_it_is_a_known_one(compiled, kind):
    [rule] = compiled(f"Kids can't order {kind}.").rules
    assert not rule.understood and "kind of thing" in rule.reading and not rule.cedar


@pytest.mark.parametrize(
    "name", ["diapers", "Lego", "Squishies", "oat milk", "cat food", "gift cards", '"toys"']
)
def test_a_name_is_taken_as_it_is(compiled, name):
    assert compiled(f"Kids can't order {name}.").understood


@pytest.mark.parametrize(
    ("sentence", "action", "caught", "spared"),
    [
        ("Kids can't order toys.", "purchase.order", ["Lego castle", "toy car"], "glue"),
        ("Leo can't add candy or soda to the list.", "shopping.add", ["Sprite", "M&Ms", "Reese's"], "milk"),
        ("Leo can't add milk, candy, or chips to the list.", "shopping.add", ["milk", "Skittles"], "rice"),
        ("Kids can't put junk food on the list.", "shopping.add", ["Doritos"], "dog food"),
        ("No sports on Wednesdays.", "calendar.add", ["Soccer practice"], "Piano"),
        ("No practices on Wednesdays.", "calendar.add", ["Soccer"], "Piano"),
        ("No sports or piano lessons on Wednesdays.", "calendar.add", ["Soccer", "Piano lesson"], "Violin"),
        ("No lessons on Wednesdays.", "calendar.add", ["Piano with the teacher", "Art lesson"], "Party"),
        ("No doctor appointments on Wednesdays.", "calendar.add", ["Pediatrician", "Doctor"], "Haircut"),
        ("No doctor's appointments on Wednesdays.", "calendar.add", ["Pediatrician", "Doctor"], "Haircut"),
        ("No appointments on Wednesdays.", "calendar.add", ["Dentist", "Bank appointment"], "Birthday party"),
    ],
)
def test_the_list_that_is_offered_catches_members(compiled, clock, sentence, action, caught, spared):
    clock.set("2027-03-10T10:00")
    book = compiled(compiled(sentence).rules[0].suggestion)

    def refuses(name):
        facts = Facts(action, "Leo", clock.now, item=name, title=name, occurrences=((clock.now, clock.now),))
        return bool(book.evaluate(facts).prohibitions)

    assert list(filter(refuses, [*caught, spared])) == caught


@pytest.mark.parametrize("kind", [kinds.split(",")[0] for kinds in MEMBERS["item"]])
def test_each_listed_kind_has_a_wording(compiled, kind):
    [rule] = compiled(f"Never order {kind}.").rules
    assert not rule.understood and compiled(rule.suggestion).understood


def test_it_is_signed_only_in_quotes_or_spelled_out(real_home):
    write_rules(real_home, "Kids can't order toys.", understood=False)
    with pytest.raises(BadInput, match="kind of thing"):
        real_home.session("Dana").rules.sign()
    write_rules(real_home, 'Kids can\'t order "toys".')
    real_home.session("Dana").rules.sign()
    assert [order(real_home, item) for item in ("toy car", "Lego")] == ["refuse", "suggest"]


@pytest.mark.parametrize("kind", ["lessons", "doctor appointments", "appointments"])
def test_a_kind_of_event_that_is_already_signed_stays_in_force(compiled, kind):
    sentence = f"No {kind} on Fridays."
    assert not compiled(sentence).understood and compiled(sentence, signed=True).rules[0].cedar
    assert compiled(f'No "{kind}" on Fridays.').understood


@pytest.mark.parametrize(
    ("noun", "by", "assignee", "refused"),
    [
        ("chores", "Dana", "Dana", False),
        ("chores", "Dana", "Leo", True),
        ("chores", "Dana", "Sam", True),
        ("chores", "Dana", None, True),
        ("chores", "Leo", "Leo", True),
        ("chores", None, "Dana", True),
        ("tasks", "Dana", "Dana", True),
    ],
)
def test_an_adults_own_reminder_is_no_chore(real_home, noun, by, assignee, refused):
    write_rules(real_home, f"No {noun} on Sundays.")
    real_home.session("Dana").rules.sign()
    args = {"title": "Call Grandma", "due": "2026-03-08T15:00"} | ({"assignee": assignee} if assignee else {})
    assert (real_home.check("task.add", by, args).verdict == "refuse") == refused


def test_a_reminder_in_words_passes_a_rule_about_chores(home):
    write_rules(home, "No chores on Sundays.")
    assert [step.outcome for step in home.ask("remind me to call Grandma on Sunday", "Dana").steps] == [
        "done"
    ]
