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
