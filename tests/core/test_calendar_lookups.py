"""Who has what, who drives, when it last was, when we are free and what clashes."""

import json

import pytest

from homebase.storage.calendar import files
from tests.core.test_cli import NOW, run
from tests.core.test_mcp import connect
from tests.family_week import asking, book, keep_secret
from tests.helpers import changes, edit_household, propose, resolved, state, write_rules


@pytest.fixture
def home(home):
    book(home, "Soccer", "03-03 16:00", whose=("Leo",), dropoff="Sam", pickup="Priya", location="the park")
    book(home, "Mia piano", "03-03 16:15", 45, dropoff="Sam")
    book(home, "Dana dentist", "03-03 09:00")
    book(home, "Book club", "03-04 19:00", 120)
    return home


@pytest.fixture
def ask(home, planner_reads):
    return asking(home, planner_reads)


def lines(home, action, by="Dana", **args):
    step = propose(home, action, by, **args)
    assert step.outcome == "done", step.because
    return list(step.result.lines)


def titles_in(reply):
    return [title for title in ("Soccer", "piano", "dentist", "Book club") if title in reply.text]


@pytest.mark.parametrize(
    ("by", "words", "shown"),
    [
        ("Dana", "what does [who Leo] have [when tomorrow]", ["Soccer"]),
        ("Dana", "what do [who the kids] have [when this week]", ["Soccer", "piano"]),
        ("Dana", "what do [who I] have [when this week]", ["dentist", "Book club"]),
        ("Dana", "what do [who we] have [when tomorrow]", ["Soccer", "piano", "dentist"]),
        ("Sam", "am [who I] driving anywhere [when tomorrow]", ["Soccer", "piano"]),
        ("Sam", "am [who I] driving anywhere [when today]", []),
        ("Dana", "am [who I] driving to [query soccer]", ["Soccer"]),
        ("Dana", "who has [query pickup] [when on Tuesday]", ["Soccer", "piano"]),
        ("Dana", "who has [query piano pickup]", ["piano"]),
        ("Dana", "is [who Priya] driving [when this week]", ["Soccer"]),
        ("Dana", "when is [query Leo's soccer]", ["Soccer"]),
        ("Mia", "do [who I] have [query soccer]", []),
    ],
)
def test_a_listing_goes_by_whose_it_is_and_who_drives(ask, by, words, shown):
    assert titles_in(ask(f"calendar.list: {words}", by)) == shown


def test_a_listing_names_the_drivers_and_says_what_is_missing(home):
    assert lines(home, "calendar.list", who="the kids") == [
        "Tue 3 Mar, 4pm–5pm: Soccer for Leo, at the park (Sam drops off, Priya picks up)",
        "Tue 3 Mar, 4:15pm–5pm: Mia piano (Sam drops off, no pick-up yet)",
        "That leaves out 1 event marked as nobody's.",
    ]


def test_an_event_called_pickup_is_not_a_question_about_drivers(home):
    book(home, "Recycling pickup", "03-06 07:00")
    assert lines(home, "calendar.list", query="recycling pickup") == ["Fri 6 Mar, 7am–8am: Recycling pickup"]


@pytest.mark.parametrize(
    "words", ["when did [who Leo] last see [query the dentist]", "when was [query Leo's last dentist visit]"]
)
def test_the_last_time_is_that_persons_however_long_ago(home, ask, words):
    for year in (2017, 2019):
        book(home, "Dentist", f"{year}-11-05 09:00", whose=("Leo",))
    book(home, "Mia dentist", "2025-11-05 09:00")
    book(home, "Leo swim", "2026-02-05 09:00")
    assert ask(f"calendar.list: {words}").text.splitlines()[1:] == [
        "  Last time: Tue 5 Nov 2019, 9am–10am: Dentist for Leo"
    ]


def test_the_last_of_a_series_comes_with_the_next(home):
    book(home, "Tutoring", "2020-01-02 17:00", repeat="FREQ=WEEKLY")
    found = lines(home, "calendar.list", query="tutoring")
    assert (found[0][:9], found[-1][:21]) == ("Thu 5 Mar", "Last time: Thu 26 Feb")


def test_searching_the_past_parses_only_the_latest_file_that_fits(home, monkeypatch):
    for year in range(2016, 2026):
        book(home, "Chimney sweep", f"{year}-10-01 09:00")
        book(home, f"Party {year}", f"{year}-12-01 09:00")
    lines(home, "calendar.list", query="zither")
    parsed, parse = [], files._parsed
    monkeypatch.setattr(files, "_parsed", lambda data, zone: parsed.append(data) or parse(data, zone))
    assert "1 Oct 2025" in lines(home, "calendar.list", query="chimney")[0]
    assert len(parsed) == 1


def test_free_time_leaves_out_events_and_drives(home):
    tuesday = {"start": "2026-03-03"}
    assert lines(home, "calendar.free", **tuesday) == ["Tue 3 Mar: 8am–9am, 10am–10pm"]
    assert lines(home, "calendar.free", **tuesday, people=["mom", "dad"], minutes=90) == [
        "Tue 3 Mar: 10am–3:45pm, 4:30pm–10pm"
    ]
    assert lines(home, "calendar.free", start="2026-03-02") == ["Mon 2 Mar: 10am–10pm"]


def test_a_trip_takes_the_day_and_a_birthday_does_not(home):
    book(home, "Sam in Denver", "03-05")
    book(home, "Sam's birthday", "03-06", repeat="FREQ=YEARLY")
    found = lines(
        home, "calendar.free", start="2026-03-05", end="2026-03-07", people="Sam", hours="18:00-22:00"
    )
    assert found == ["Fri 6 Mar: 6pm–10pm (Sam's birthday)"]


def test_a_night_when_we_are_both_free(home, ask):
    book(home, "Sam poker", "03-05 20:00")
    reply = ask("calendar.free: a night [when this week] when [who we] are both free")
    assert "Whole evenings: Mon 2 Mar, Tue 3 Mar, Fri 6 Mar, Sat 7 Mar and Sun 8 Mar" in reply.text


@pytest.mark.parametrize(
    ("words", "args"),
    [
        (
            "[length a 3 hour block] [when Saturday]",
            {"start": "2026-03-07", "end": "2026-03-08", "minutes": 180},
        ),
        ("[when before Thursday]", {"start": "2026-03-02", "end": "2026-03-05"}),
        ("[when a night next week]", {"start": "2026-03-09", "end": "2026-03-16", "hours": "18:00-22:00"}),
        ("[when evenings this week]", {"start": "2026-03-02", "end": "2026-03-09", "hours": "17:00-21:00"}),
        (
            "[when Friday after like 4]",
            {"start": "2026-03-06T16:00:00-06:00", "end": "2026-03-06T22:00:00-06:00"},
        ),
        (
            "[who everyone] [length an evening]",
            {"people": ["Dana", "Sam", "Mia", "Leo"], "hours": "17:00-21:00"},
        ),
    ],
)
def test_words_for_a_free_time(home, words, args):
    assert resolved(home, f"calendar.free: find {words}") == [args]


@pytest.mark.parametrize(
    "args",
    [
        {"people": ["Zed"]},
        {"minutes": 0},
        {"hours": "teatime"},
        {"start": "2026-03-05", "end": "2026-03-01"},
        {"start": "2026-03-05", "end": "2036-03-01"},
    ],
)
def test_bad_arguments_are_refused(home, args):
    assert propose(home, "calendar.free", "Dana", **args).outcome == "refused"


def test_clashes_go_by_whose_it_is(home):
    edit_household(home, "contacts:", "contacts:\n  - {name: Rosa, aliases: [nanny]}")
    book(home, "Nanny's shift", "03-03 08:00", 600)
    book(home, "Sam standup", "03-03 09:00")
    book(home, "Haircut", "03-03 09:30", whose=("Dana",))
    before = state(home)
    assert lines(home, "calendar.clashes") == [
        "Tue 3 Mar: Dana has both “Dana dentist” (9am–10am) and “Haircut” (9:30am–10:30am)",
        "Tue 3 Mar: Sam is needed in two places: “Soccer” (drop-off at 4pm) "
        "and “Mia piano” (drop-off at 4:15pm)",
    ]
    assert len(lines(home, "calendar.clashes", people=["Mia"])) == 1
    assert lines(home, "calendar.clashes", start="2026-03-04") == []
    assert changes(before, home) == {}


def test_a_secret_shows_in_no_answer_to_whom_it_is_kept_from(home, clock):
    def answers(by):
        questions = (("calendar.free", {"people": ["Dana"]}), ("calendar.clashes", {}))
        return [lines(home, action, by, **args) for action, args in questions]

    before = answers("Mia")
    keep_secret(home, book(home, "Jeweller", "03-03 09:30", whose=("Dana",)), "Mia")
    assert answers("Mia") == before
    assert "Jeweller" in str(answers("Dana"))
    assert "Jeweller" not in str(home.log.entries("Mia"))
    clock.set("2026-03-04T10:00")
    assert lines(home, "calendar.list", "Mia", query="jeweller") == []
    assert lines(home, "calendar.list", "Dana", query="jeweller")[0].startswith("Last time")


@pytest.mark.parametrize("action", ["calendar.free", "calendar.clashes"])
def test_a_rule_against_reading_the_calendar_covers_them(home, action):
    write_rules(home, "Leo can't read the calendar.")
    assert [propose(home, action, by).outcome for by in ("Leo", "Mia")] == ["refused", "done"]


def test_from_the_command_line(home):
    def command(*words, status=0):
        found = run("calendar", *words, "--home", home.folder.root, "--now", NOW, "--json", status=status)
        return json.loads(found.stdout)

    assert command("free", "--from", "2026-03-04", "--for", "Sam")["lines"] == [
        "Wed 4 Mar: 8am–7pm, 9pm–10pm"
    ]
    assert "Sam is needed in two places" in command("clashes")["lines"][0]
    assert "Zed" in command("free", "--for", "Zed", status=2)["error"]


async def test_over_mcp(home):
    async with connect(home, "--as", "Dana", "--now", "2026-03-02T10:00") as client:
        for name, args, wanted in (
            ("calendar_free", {"start": "2026-03-03", "people": ["Sam"], "minutes": 60}, "4:30pm–10pm"),
            ("calendar_clashes", {}, "two places"),
            ("calendar_list", {"who": "Leo"}, "Priya picks up"),
        ):
            assert wanted in (await client.call_tool(name, args)).structured_content["reply"]
