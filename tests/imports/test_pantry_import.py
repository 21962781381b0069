"""The pantry, as spreadsheets save it."""

import json
from decimal import Decimal

import pytest
from typer.testing import CliRunner

from homebase.cli import app
from homebase.connectors.imports.pantry import read_number
from homebase.connectors.imports.report import Unusable
from homebase.household.folder import HomeFolder
from tests.conftest import HOUSEHOLD
from tests.helpers import write_rules

PLAIN = "name,count,low,price\nCrème,1.5,1,1299.50\n"
STOCKTAKE = "Item,Qty,Price,Brand\nDiaper,30,39.99,Acme\nCoffee,,14.5,\nTea,4,,\n"


@pytest.fixture
def bring(home, tmp_path):
    def imported(content, *options, status=0, into=home):
        file = tmp_path / "pantry.csv"
        file.write_bytes(content if isinstance(content, bytes) else content.encode())
        words = ["pantry", "import", str(file), "--home", str(into.folder.root), "--json", *options]
        result = CliRunner().invoke(app, words, catch_exceptions=False)
        assert result.exit_code == status, result.output
        return json.loads(result.stdout)

    return imported


def stock(home):
    return {item.name: item for item in home.session("Dana").look().pantry()}


def last_step(home):
    return home.log.entries("Dana", action="pantry.import")[-1].step


@pytest.mark.parametrize(
    "content",
    [
        PLAIN,
        PLAIN.encode("utf-8-sig"),
        PLAIN.replace(",", "\t").replace("\n", "\r\n").encode("utf-16"),
        "sep=;\nArtikel;Menge;Min;Preis (€)\nCrème;1,5;1;1.299,50 €\n".encode("cp1252"),
        'Items\nMonday, Sam\n\n,ITEM,Qty,Reorder at,Unit price,Total\n,Crème,1.5 kg,1,"$1,299.50",9\n',
        "Name | Count | Low | Price\n Crème | 1,500 | 1,00 | 1\u202f299,50\n|||\nName|Count|Low|Price",
    ],
)
def test_every_sheet_gives_the_same_item(home, bring, content):
    assert bring(content) == {"imported": 1}
    item = stock(home)["Crème"]
    assert (item.count, item.low, item.price) == (1.5, 1, Decimal("1299.50"))


@pytest.mark.parametrize(
    ("text", "marks", "value"),
    [("1,250", {"."}, "1250"), ("1,250", {","}, "1.25"), ("0.125", {","}, "0.125"), ("1'000", set(), "1000")],
)
def test_the_rest_of_the_sheet_settles_a_number(text, marks, value):
    assert read_number(text, "count", marks) == Decimal(value)


@pytest.mark.parametrize(
    "text", ["1,250", "-1", "(3)", "2 dozen", "1/2", "1½", "2-3", "2 x 6", "1e5", "nan", "."]
)
def test_a_doubtful_number_is_not_guessed(text):
    with pytest.raises(Unusable, match="count"):
        read_number(text, "count", set())


def test_rows_that_are_skipped_say_why(home, bring):
    done = bring(
        'name,count,url,notes\nTotal cereal,2,,"a\nb"\nDairy\nmilk,lots\n,3\nTotal cereal,5\n'
        "jam,1,javascript:x\noil,1,5,,x\nTOTAL:,12\n"
    )
    causes = ["no count", "not a number", "no name", "also on line 2", "web address", "more cells", "a total"]
    for line, (cause, skipped) in enumerate(zip(causes, done["skipped"], strict=True), start=4):
        assert skipped.startswith(f"pantry.csv, line {line}: ") and cause in skipped
    assert list(stock(home)) == ["diapers", "coffee", "Total cereal"]


def test_it_updates_once_and_can_be_undone(home, bring):
    before, news = stock(home), {"imported": 1, "updated": 1}
    assert bring(STOCKTAKE, "--dry-run") == news and stock(home) == before and not home.log.entries("Dana")
    assert bring(STOCKTAKE) == news
    step, after, text = last_step(home), stock(home), home.folder.household_text()
    diapers = after["diapers"]
    assert (diapers.count, diapers.low, diapers.price, diapers.brand) == (30, 20, Decimal("39.99"), "Acme")
    assert after["coffee"] == before["coffee"] and text.count("#") == HOUSEHOLD.count("#")
    assert "price: 39.99, pack: 120" in text and "  - {name: Tea, count: 4}\n" in text
    assert bring(STOCKTAKE) == {"imported": 0} and (stock(home), home.folder.household_text()) == (
        after,
        text,
    )
    assert home.undo(step, "Sam").outcome == "undone"
    assert (stock(home), home.folder.household_text()) == (before, HOUSEHOLD)


def test_undo_leaves_a_later_count_alone(home, bring):
    bring(STOCKTAKE)
    step = last_step(home)
    home.session("Sam").by_hand("pantry.set", {"item": "tea", "count": 1})
    assert home.undo(step, "Sam").outcome == "failed"
    assert (stock(home)["Tea"].count, stock(home)["diapers"].count) == (1, 30)


def test_no_count_changes_if_the_file_cannot_be_saved(home, bring, monkeypatch):
    def full(*_):
        raise OSError(28, "No space left on device")

    before = stock(home)
    monkeypatch.setattr(HomeFolder, "edit_household", full)
    assert "space" in bring(STOCKTAKE, status=2)["error"] and stock(home) == before


def test_it_takes_an_adult_and_is_no_way_round_a_rule(home, bring):
    assert "adult" in bring(STOCKTAKE, "--as", "Mia", status=1)["error"]
    write_rules(home, "Sam may not change the pantry.")
    for options in (["--dry-run"], []):
        done = bring(STOCKTAKE, "--as", "Sam", *options)
        assert done["imported"] == 0 and "a house rule" in done["skipped"][0]
    assert "Tea" not in stock(home)


def test_homebases_own_export_comes_back(home, make_home, bring, tmp_path):
    bring("name,count,quantity\n=1+1,2,3")
    home.session("Dana").offramp(tmp_path / "out")
    other = make_home(HOUSEHOLD.partition("pantry:")[0], name="other")
    bring((tmp_path / "out" / "pantry.csv").read_bytes(), into=other)
    assert stock(other) == stock(home) and stock(other)["=1+1"].usual_quantity == 3
