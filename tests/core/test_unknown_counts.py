"""An item that nobody has counted is neither low nor at nought."""

import pytest

from tests.conftest import HOUSEHOLD
from tests.helpers import propose


@pytest.fixture
def home(make_home):
    return make_home(HOUSEHOLD.replace("coffee, count: 3,", "coffee,"))


def stock(home, name="coffee"):
    return next(item for item in home.session("Dana").look().pantry() if item.name == name)


@pytest.mark.parametrize(
    "row",
    ["flour,,2", "flour,n/a,2", "flour,N/A,", "flour,?,2", "flour,unknown,2", "flour,#N/A,", "flour,-,2"],
)
def test_a_new_item_is_imported_with_no_count(home, tmp_path, row):
    (tmp_path / "pantry.csv").write_text(f"name,count,low\n{row}\ndiapers,n/a,\n")
    step = home.session("Dana").by_hand("pantry.import", {"file": str(tmp_path / "pantry.csv")})
    assert (stock(home, "flour").count, stock(home, "flour").is_low) == (None, False)
    assert stock(home, "diapers").count == 14
    home.undo(step.id, "Dana")
    assert [item.name for item in home.session("Dana").look().pantry()] == ["diapers", "coffee"]


def test_it_is_said_to_be_unknown_and_nothing_is_ordered(home):
    assert home.ask("how much coffee do we have?", by="Dana").text == "Coffee: count unknown."
    home.tick()
    assert [order.item for order in home.session("Dana").look().orders()] == ["diapers"]


def test_undoing_its_first_count_makes_it_unknown_again(home, tmp_path):
    (tmp_path / "pantry.csv").write_text("name,count\ncoffee,0\n")
    for action, args in (
        ("pantry.set", {"item": "coffee", "count": 0}),
        ("pantry.import", {"file": str(tmp_path / "pantry.csv")}),
    ):
        step = home.session("Dana").by_hand(action, args)
        assert stock(home).is_low
        home.undo(step.id, "Dana")
        assert stock(home).count is None


def test_more_of_it_is_still_an_unknown_count(home):
    order = propose(home, "purchase.order", "Dana", item="coffee").result.data["order"]
    assert (
        home.session("Dana").by_hand("purchase.mark", {"order": order, "state": "arrived"}).outcome == "done"
    )
    assert "How many" in home.ask("we got more coffee, 3 bags", by="Dana", conversation="one").question
    assert stock(home).count is None
    home.ask("5", by="Dana", conversation="one")
    assert stock(home).count == 5


def test_it_is_exported_blank(home, tmp_path):
    home.session("Dana").offramp(tmp_path / "out")
    assert "\ncoffee,,1" in (tmp_path / "out" / "pantry.csv").read_text()
