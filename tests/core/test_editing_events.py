"""Whose an event is, who drives, and changing any of it: for one occurrence or from now on."""

from datetime import date

import pytest

from homebase.household.event_people import whose_is
from tests.core.test_renaming_people import on_the_screen
from tests.helpers import add_event, write_rules

TUESDAY, FRIDAY, SUNDAY = "2026-03-03T17:00", "2026-03-06T16:00", "2026-03-08T16:00"


def events(home, by="Dana"):
    return home.session(by).look().events(date(2026, 3, 1), date(2026, 4, 1))


def edit(home, event, by="Dana", *, series=False, **details):
    which = event.as_args() | ({"occurrence": None} if series else {})
    return home.session(by).by_hand("calendar.edit", which | details)


def files(home):
    return {file.name: file.read_bytes() for file in home.folder.calendar.glob("*.ics")}


def warnings(home, title, start, by="Dana", **more):
    step = home.session(by).by_hand("calendar.add", {"title": title, "start": start, **more})
    return [concern.fact for concern in step.concerns]


@pytest.fixture
def soccer(home):
    add_event(home, "Soccer", TUESDAY, repeat="FREQ=WEEKLY;COUNT=4", whose=["Leo"], location="Park")
    return events(home)


def test_people_and_notes_are_readable_lines_and_invite_nobody(home):
    add_event(home, "Ballet", FRIDAY, whose=["Mia", "Leo"], dropoff="sam", pickup="Ruth", notes="Hair up")
    [event], [text] = events(home), files(home).values()
    assert (event.whose, event.dropoff, event.pickup, event.notes) == (
        ("Mia", "Leo"),
        "Sam",
        "Ruth",
        "Hair up",
    )
    unfolded = text.decode().replace("\r\n ", "")
    assert r"Hair up\n\n-- Homebase --\nFor: Mia\; Leo\nDrop-off: Sam\nPick-up: Ruth" in unfolded
    assert "ATTENDEE" not in unfolded and "ORGANIZER" not in unfolded


def test_a_line_corrected_on_a_phone_counts_and_what_is_typed_below_is_a_note(home):
    add_event(home, "Ballet", FRIDAY, dropoff="Sam")
    [file] = home.folder.calendar.glob("*.ics")
    file.write_text(file.read_text().replace("Drop-off: Sam", r"dropoff: Ruth\nGate 2"))
    assert [(event.dropoff, event.notes) for event in events(home)] == [("Ruth", "Gate 2")]


@pytest.mark.parametrize("notes", ["Pick-up: 3:15 at the gate", "-- Homebase --\nPick-up: Sam"])
def test_notes_never_name_a_driver(home, notes):
    add_event(home, "Trip", FRIDAY, notes=notes)
    assert [(event.notes, event.pickup) for event in events(home)] == [(notes, "")]


@pytest.mark.parametrize(
    ("title", "more", "whose"),
    [
        ("Leo's dentist", {}, ["Leo"]),
        ("Present for Leo", {"whose": ["Sam"]}, ["Sam"]),
        ("Dinner", {"people": ["Sam"]}, ["Dana", "Sam"]),
        ("Furnace", {}, []),
    ],
)
def test_whose_it_is_when_that_was_not_said(home, title, more, whose):
    add_event(home, title, FRIDAY, **more)
    assert whose_is(events(home)[0], home.session().household) == whose


def test_an_unknown_driver_or_an_empty_edit_is_refused(home, soccer):
    before = files(home)
    assert "Zed" in edit(home, soccer[0], pickup="Zed").because
    assert "nothing" in edit(home, soccer[0], location="Park").because
    assert files(home) == before


def test_one_occurrence_changes_alone_and_is_undone(home, soccer):
    before, step = files(home), edit(home, soccer[1], location="Dome", pickup="Ruth")
    assert [(e.location, e.pickup) for e in events(home)] == [
        ("Park", ""),
        ("Dome", "Ruth"),
        *[("Park", "")] * 2,
    ]
    assert ("Where", "Dome (was Park)") in step.preview.details and "haven't told Ruth" in step.result.text
    assert {event.whose for event in events(home)} == {("Leo",)}
    assert home.undo(step.id, "Dana").outcome == "undone" and files(home) == before


def test_from_now_on_leaves_the_past_and_says_what_it_replaces(home, soccer, clock):
    edit(home, soccer[0], series=True, dropoff="Dana")
    edit(home, soccer[3], dropoff="Ruth", notes="Last one")
    clock.set("2026-03-10T17:30")  # during the second
    before, step = files(home), edit(home, soccer[2], series=True, dropoff="Sam", notes="Cleats")
    assert [(e.dropoff, e.notes) for e in events(home)] == [
        ("Dana", ""), ("Sam", "Cleats"), ("Sam", "Cleats"), ("Sam", "Last one"),
    ]  # fmt: skip
    assert ("Drop-off", "Sam (was Dana or Ruth)") in step.preview.details
    assert home.undo(step.id, "Dana").outcome == "undone" and files(home) == before


def test_renaming_a_series_leaves_its_past(home, soccer, clock):
    clock.set("2026-03-12T09:00")
    home.session("Sam").by_hand(
        "calendar.rename", {"event": "Soccer", "uid": soccer[0].uid, "new_title": "U9"}
    )
    assert [event.title for event in events(home)] == ["Soccer", "Soccer", "U9", "U9"]


def test_whose_it_is_follows_a_title_that_named_them(home):
    add_event(home, "Leo dentist", FRIDAY, whose=["Leo"])
    home.session("Sam").by_hand("calendar.rename", events(home)[0].as_args() | {"new_title": "Mia dentist"})
    assert events(home)[0].whose == ("Mia",)


def test_an_empty_detail_erases_it_and_guests_come_and_go(home):
    add_event(home, "Lunch", FRIDAY, location="Cafe", people=["Tom"], dropoff="Sam", notes="Gift")
    edit(home, events(home)[0], location="", dropoff="", people=["Ruth"], uninvited=["Tom"])
    [event], [text] = events(home), files(home).values()
    assert (event.location, event.dropoff, event.notes) == ("", "", "Gift")
    assert [guest.name for guest in event.attendees] == ["Dana", "Ruth"]
    assert text.decode().replace("\r\n ", "").count("SCHEDULE-AGENT=CLIENT") == 2


def test_a_new_end_alone_keeps_the_start_and_the_drivers(home):
    add_event(home, "Party", FRIDAY, pickup="Sam")
    step = home.session("Dana").by_hand("calendar.move", {"event": "Party", "end": "2026-03-06T18:30"})
    [event] = events(home)
    assert (f"{event.start:%H:%M}", f"{event.end:%H:%M}", event.pickup) == ("16:00", "18:30", "Sam")
    assert "haven't told Sam" in step.result.text
    assert home.session("Dana").by_hand("calendar.move", {"event": "Party"}).outcome == "refused"


def test_a_childs_edit_waits_for_an_adult(home, soccer):
    step = edit(home, soccer[0], "Leo", pickup="Sam")
    assert (step.outcome, events(home)) == ("waiting", soccer)
    assert home.approve(step.id, "Sam").outcome == "done" and events(home)[0].pickup == "Sam"


@pytest.mark.parametrize(
    ("title", "more", "clashes"),
    [
        ("Shift", {"whose": ["Priya"]}, False),
        ("Priya working", {}, False),
        ("Nanny", {}, False),
        ("Swim", {"whose": ["Leo"]}, False),
        ("Playdate", {"whose": ["Leo"], "people": ["Priya"]}, False),
        ("Nanny interview", {}, True),
        ("Ruth's birthday lunch", {}, True),
        ("Haircut", {"whose": ["Dana"]}, True),
    ],
)
def test_clashes_go_by_whose_it_is(home, title, more, clashes):
    add_event(home, title, FRIDAY, **more)
    assert bool(warnings(home, "Yoga", FRIDAY)) == clashes


@pytest.mark.parametrize(
    ("start", "more", "warned"),
    [
        ("17:00", {"whose": ["Mia"], "dropoff": "Sam"}, True),
        ("18:15", {"whose": ["Mia"], "dropoff": "Sam"}, True),  # he is at the park at six
        ("16:45", {"whose": ["Sam"]}, True),
        ("17:00", {"whose": ["Mia"], "dropoff": "Dana"}, False),
        ("17:00", {"whose": ["Mia"], "dropoff": "Sam", "location": "park"}, False),
        ("18:15", {"whose": ["Leo"], "dropoff": "Sam"}, False),  # one trip
        ("19:00", {"whose": ["Mia"], "dropoff": "Sam"}, False),
    ],
)
def test_a_driver_is_not_put_in_two_places(home, soccer, start, more, warned):
    edit(home, soccer[0], dropoff="Sam", pickup="Sam")
    found = warnings(home, "Chess", f"2026-03-03T{start}", **more)
    assert [("Sam" in fact and "two places" in fact and "Soccer" in fact) for fact in found] == [
        True
    ] * warned


def test_an_edit_warns_only_of_the_clash_that_it_makes(home, soccer):
    add_event(home, "Piano", "2026-03-17T17:15", whose=["Mia"], dropoff="Sam")
    assert [one.kind for one in edit(home, soccer[0], series=True, dropoff="Sam").concerns] == ["driver"]
    assert edit(home, soccer[2], notes="Cleats").concerns == []


@pytest.mark.parametrize(
    ("rule", "details", "outcome"),
    [
        ("Sam may not edit events.", {"notes": "x"}, "refused"),
        ("Changing an event needs Dana's approval.", {"pickup": "Sam"}, "waiting"),
        ("No events with Tom.", {"people": ["Tom"]}, "refused"),
        ("No events with Tom.", {"people": ["Ruth"]}, "done"),
        ("No events for Mia on Sundays.", {"whose": ["Mia"]}, "refused"),
        ("Never cancel Leo's events.", {"whose": ["Mia"]}, "refused"),
        ("No events on Sundays.", {"pickup": "Sam"}, "done"),
    ],
)
def test_it_is_no_way_round_a_rule(home, rule, details, outcome):
    add_event(home, "Swim", SUNDAY, whose=["Leo"])
    write_rules(home, rule)
    before = files(home)
    assert edit(home, events(home)[0], "Sam", **details).outcome == outcome
    assert (files(home) != before) == (outcome == "done")


def test_rules_about_a_persons_events_go_by_whose_it_is(home):
    add_event(home, "Therapy", FRIDAY, whose=["Dana"])
    write_rules(home, "No events for Mia on Sundays.", "Leo may not see Dana's events.")
    swim = {"title": "Swim", "start": SUNDAY, "whose": ["Mia"]}
    assert home.session("Dana").by_hand("calendar.add", swim).outcome == "refused"
    assert events(home, "Leo") == [] and len(events(home, "Mia")) == 1


def test_an_organisers_update_keeps_the_drivers(home, tmp_path):
    def deliver(sequence, place):
        lines = (
            "BEGIN:VCALENDAR", "BEGIN:VEVENT", "UID:club", "SUMMARY:Club", "DTSTART:20260306T220000Z",
            "RRULE:FREQ=WEEKLY;COUNT=2", f"SEQUENCE:{sequence}", f"LOCATION:{place}", "DESCRIPTION:Pens",
            "END:VEVENT", "END:VCALENDAR",
        )  # fmt: skip
        (tmp_path / "club.ics").write_text("\r\n".join(lines))
        home.session("Dana").by_hand("calendar.import", {"file": str(tmp_path / "club.ics")})

    deliver(0, "Hall")
    edit(home, events(home)[0], series=True, dropoff="Sam")
    edit(home, events(home)[1], dropoff="Ruth")
    deliver(5, "Gym")
    assert [(e.location, e.dropoff, e.notes) for e in events(home)] == [
        ("Gym", "Sam", "Pens"), ("Gym", "Ruth", "Pens"),
    ]  # fmt: skip


def test_owners_and_drivers_follow_a_renaming(home):
    add_event(home, "Swim", "2026-03-01T09:00", whose=["Leo"])
    add_event(home, "Chess", FRIDAY, whose=["Leo"], pickup="Ruth", notes="Leo")
    on_the_screen(home, "Leo", "Leonard")
    on_the_screen(home, "Ruth", "Ruthie")
    assert [whose_is(event, home.session().household) for event in events(home)] == [["Leonard"]] * 2
    assert (events(home)[1].pickup, events(home)[1].notes) == ("Ruthie", "Leo")
    home.session("Dana").people.save({"name": "Leo", "role": "child"})
    assert [event.whose for event in events(home)] == [("Leonard",)] * 2
