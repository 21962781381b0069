"""Names that differ in a mark, a vowel sign, a digit or a symbol are different things."""

import unicodedata

import pytest

from tests.conftest import HOUSEHOLD
from tests.helpers import add_files, propose, write_rules
from tests.scripted_planner import sure

PAIRS = [
    ("bò", "bơ"),
    ("thịt bò", "thịt bơ"),
    ("pâte", "pâté"),
    ("दाल", "दिल"),
    ("पान", "पानी"),
    ("ขาว", "ข้าว"),
    ("かき", "かぎ"),
    ("мой", "мои"),
    ("2% milk", "1% milk"),
    ("vitamin B6", "vitamin B12"),
    ("C book", "C++ book"),
    ("🍎", "🍌"),
]
pairs = pytest.mark.parametrize(("one", "other"), PAIRS)


def shopping(home):
    return [item.name for item in home.session("Dana").look().shopping()][1:]


def tasks(home):
    return [task.title for task in home.session("Dana").look().tasks()][1:]


@pairs
def test_on_the_shopping_list(home, one, other):
    for name in (one, other):
        home.ask(f"add {name} to the shopping list", by="Dana")
    assert shopping(home) == [one, other]
    for _ in range(2):
        home.ask(f"take {other} off the shopping list", by="Dana")
        assert shopping(home) == [one]


@pytest.mark.parametrize(
    ("one", "other"), [*PAIRS, ("1.5 l cola", "1/5 l cola"), ("$25 card", "€25 card"), ("pins", "pines")]
)
def test_in_the_pantry_and_its_orders(home, tmp_path, one, other):
    (tmp_path / "pantry.csv").write_text(f"name,count\n{one},2\n{other},3\n", encoding="utf-8")
    home.session("Dana").by_hand("pantry.import", {"file": str(tmp_path / "pantry.csv")})
    home.session("Dana").by_hand("pantry.set", {"item": other, "count": 5})
    assert [(item.name, item.count) for item in home.session("Dana").look().pantry()][2:] == [
        (one, 2),
        (other, 5),
    ]
    for name in (one, other):
        propose(home, "purchase.order", "Dana", item=name)
    assert [order.item for order in home.session("Dana").look().orders()] == [other, one]


@pytest.mark.parametrize(("one", "other"), PAIRS[:-1])
def test_reporting_an_order(home, one, other):
    propose(home, "purchase.order", "Dana", item=one)
    home.ask(f"the {other} arrived", by="Dana")
    assert home.session("Dana").look().orders()[0].state == "prepared"
    home.ask(f"the {one} arrived", by="Dana")
    assert home.session("Dana").look().orders()[0].state == "arrived"


@pairs
def test_among_tasks(home, one, other):
    for name in (one, other):
        home.ask(f"remind me to buy {name}", by="Dana")
    assert tasks(home) == [f"Buy {one}", f"Buy {other}"]
    for _ in range(2):
        propose(home, "task.done", "Dana", origin="mcp", title=f"Buy {other}")
        assert tasks(home) == [f"Buy {one}"]
    home.ask(f"mark buy {other} as done", by="Dana")
    assert tasks(home) == [f"Buy {one}"]


@pytest.mark.parametrize(("one", "other"), [("bò", "bơ"), ("दाल", "दिल")])
def test_among_files(home, planner_reads, one, other):
    add_files(home, f"notes/{one}.md")
    for words in (f"archive the {other} file", f"archive notes/{other}.md"):
        assert f"notes/{one}.md" not in str([step.args for step in home.ask(words, by="Dana").steps])
    writing = planner_reads(sure(f"file.write: write a note called [path {other}] saying [text buy more]"))
    [step] = home.ask(writing, by="Dana").steps
    assert step.args["path"] == f"notes/{other}.md"


@pytest.mark.parametrize(("one", "other"), [("Bình", "Bính"), ("रीमा", "रामा")])
def test_among_contacts(make_home, tmp_path, one, other):
    home = make_home(HOUSEHOLD.replace("name: Priya, aliases: [gymnastics carpool]", f"name: {one}"))
    assert propose(home, "message.send", "Dana", to=[other], body="Hello").outcome == "refused"
    (tmp_path / "book.csv").write_text(f"name,email\n{other},other@example.org\n", encoding="utf-8")
    home.session("Dana").people.import_contacts(tmp_path / "book.csv")
    assert home.session().household.known(other).email == "other@example.org"
    for name in (one, other):
        [step] = home.ask(f"email {name} that we are late", by="Dana").steps
        assert step.args["to"] == [name]


@pytest.mark.parametrize(
    ("one", "same"),
    [
        ("Jalapeños", "JALAPEÑO"),
        ("phở", unicodedata.normalize("NFD", "phở")),
        ("2% milk", "2 % Milk"),
        ("İncir", "incir"),
        ("Mia’s cookies", "mia's cookie"),
        ("tomatoes", "tomato"),
        ("limes", "lime"),
        ("knives", "knife"),
        ("half-and-half", "half and half"),
    ],
)
def test_case_plural_and_normal_form_make_no_difference(home, one, same):
    for name in (one, same):
        home.session("Dana").by_hand("shopping.add", {"item": name})
    assert shopping(home) == [one]


def test_rules_searches_and_plain_typing_still_reach_an_accented_name(home):
    write_rules(home, "Kids can't add “jalapeno” to the shopping list.")
    assert propose(home, "shopping.add", "Mia", item="jalapeños").outcome == "refused"
    home.ask("add jalapeños to the list", by="Dana")
    assert "Yes" in home.ask("are jalapenos on the shopping list?", by="Dana").text
    home.ask("take jalapenos off the list", by="Dana")
    assert shopping(home) == []
