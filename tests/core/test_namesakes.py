"""People who share their name with a day, a month, an everyday word or each other."""

import pytest

from tests.conftest import HOUSEHOLD

IMPORTED = (
    "Sunday Adams, Friday Okoro, April Jones, May Chen, June Carter, Will Turner, Mark Lee, Bill Ford, "
    "Hope Long, Pat Rice, Al Noon, Dentist, Home, Pizza Place, Text Alerts, Ana Diaz, Ana Roy, Mia Kowalski"
)


def with_contacts(household):
    entries = "".join(f"  - {{name: {name}}}\n" for name in IMPORTED.split(", "))
    return household.replace("contacts:\n", f"contacts:\n{entries}")


@pytest.fixture
def crowded(make_home):
    return make_home(with_contacts(HOUSEHOLD), name="crowded")


def read(home, text):
    reply = home.ask(text, "Sam", dry_run=True)
    return [(step.action, step.args) for step in reply.steps], reply.question


def test_an_address_book_changes_nothing_that_names_nobody_in_it(home, crowded):
    for text in (
        "what's on sunday",
        "what's on Sunday",
        "what's happening in May",
        "what's on the calendar for april",
        "will I be busy on friday",
        "add dentist on friday at 3",
        "add lunch sunday at noon",
        "add a meeting Friday at 2",
        "add picnic on April 4 at 2pm",
        "what are my tasks for sunday",
        "remind me on sunday to pay the bill",
        "mark the rice as bought",
        "add rice and pizza to the shopping list",
        "text mom I'm home",
        "tell Dana sunday works",
        "text Tom hope you feel better",
        "draft a note about the bill",
    ):
        assert read(home, text)[0], text
        assert read(crowded, text) == read(home, text), text


@pytest.mark.parametrize(
    ("text", "to"),
    [
        ("text Sunday see you soon", ["Sunday Adams"]),
        ("email April the plan is on", ["April Jones"]),
        ("text mark that we're late", ["Mark Lee"]),
        ("tell Tom and Will that we're late", ["Tom", "Will Turner"]),
        ("text the dentist we're late", ["Dentist"]),
        ("text Mia Kowalski hello there", ["Mia Kowalski"]),
    ],
)
def test_they_can_still_be_written_to(crowded, text, to):
    [(_, args)], _ = read(crowded, text)
    assert args["to"] == to


def test_one_word_can_be_a_guest_and_another_the_day(crowded):
    [(_, args)], _ = read(crowded, "add lunch with June on friday at noon")
    assert (args["people"], args["start"][:16]) == (["June Carter"], "2026-03-06T12:00")


@pytest.mark.parametrize(
    "text",
    ["text Ana see you soon", "add lunch with Ana on friday at noon", "handle messages to Ana this week"],
)
def test_a_shared_first_name_is_asked_about(crowded, text):
    assert "Ana Diaz or Ana Roy?" in read(crowded, text)[1]


def test_a_search_for_a_shared_first_name_finds_either(crowded):
    assert read(crowded, "any messages from Ana")[0] == [("message.list", {"query": "Ana"})]
    assert read(crowded, "when is my lunch with Ana")[0] == [("calendar.list", {"query": "lunch with Ana"})]


def test_a_member_comes_before_a_contact(make_home):
    home = make_home(with_contacts(HOUSEHOLD.replace("{name: Mia,", "{name: Mia Stone,")))
    [(_, args)], _ = read(home, "tell Mia dinner is ready")
    assert args["to"] == ["Mia Stone"]


def test_a_member_is_meant_everywhere_but_in_a_date(make_home):
    children = "".join(f"  - {{name: {name}, role: child}}\n" for name in ("April", "Will", "Mark"))
    home = make_home(HOUSEHOLD.replace("pets:", f"{children}pets:"))
    for text, args in {
        "what's on in april": {"start": "2026-04-01", "end": "2026-05-01"},
        "remind April to pack on April 3": {"title": "Pack", "assignee": "April", "due": "2026-04-03"},
        "will I be busy on friday": {"start": "2026-03-06", "end": "2026-03-07"},
        "Will needs to clean his room": {"title": "Clean his room", "assignee": "Will"},
        "mark feed biscuit done": {"title": "Feed Biscuit", "assignee": "Mia", "id": 1},
    }.items():
        assert [found for _, found in read(home, text)[0]] == [args], text
