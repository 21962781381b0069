"""Two-way sync with a real Radicale."""
# ruff: noqa: F401, F811 (fixtures are imported)

import json

import pytest
from sync_samples import (
    add,
    agenda,
    answer,
    by_hand,
    cancel,
    event,
    events,
    footprint,
    ics,
    move,
    notices,
    problems,
    secrets,
    server,
    shared,
)
from typer.testing import CliRunner

from homebase.cli import app
from homebase.common.errors import BadInput, HomebaseError, NotAllowed
from tests.helpers import propose
from tests.servers.radicale import PASSWORD, USER

TUESDAYS = "FREQ=WEEKLY;COUNT=4"


def test_discovery_lists_the_calendars_that_hold_events(home, server):
    server.make_calendar("Work")
    server.make_calendar("Reminders", holds="VTODO")
    assert home.session().calendar_sync.discover(server.url, USER, PASSWORD) == ["Family", "Work"]
    with pytest.raises(BadInput, match="Family or Work"):
        home.session("Dana").calendar_sync.connect_caldav(server.url, USER, PASSWORD)


def test_discovery_finds_its_way_from_a_front_page(home, server):
    page = answer("200 OK", b"<html>Welcome</html>", Content_Type="text/html")
    onward = answer("301 Moved", Location=f"/{USER}/")
    routes = {"/": page, "/.well-known/caldav": onward}
    server.meddle = lambda environ, respond: routes.get(environ["PATH_INFO"], lambda *_: None)(
        environ, respond
    )
    assert home.session().calendar_sync.discover(server.url, USER, PASSWORD) == ["Family"]


def test_connecting_takes_an_adult_and_the_right_password(home, server):
    with pytest.raises(NotAllowed):
        server.connect(home, by="Mia")
    with pytest.raises(HomebaseError, match="refused the user name or password"):
        home.session("Dana").calendar_sync.connect_caldav(server.url, USER, "wrong")
    assert home.session().connections.every() == [] and not home.session().calendar_sync.due()


def test_a_demo_home_talks_only_to_loopback(home, server, monkeypatch):
    monkeypatch.setattr("homebase.connectors.connections.is_loopback", lambda url: False)
    asked = []
    server.meddle = lambda *_: asked.append(1)
    with pytest.raises(BadInput, match="demo home"):
        server.connect(home)
    assert asked == []


def test_a_password_never_leaves_the_home_network_unencrypted(home, server, monkeypatch):
    monkeypatch.setattr("homebase.connectors.calendar_sync.network.is_nearby", lambda url: False)
    with pytest.raises(BadInput, match="unencrypted"):
        server.connect(home)


def test_adding_changing_and_deleting_go_both_ways(home, server, shared):
    add(home, "Vet")
    server.put("a b@c.ics", ics(event("Swim", "0306T17")))
    assert sorted(shared.sync().changes) == ["Added “Swim” here.", "Added “Vet” on the server."]
    move(home, "Vet", "03-05T16:00")
    server.put("a b@c.ics", ics(event("Swim", "0306T18")))
    shared.sync()
    assert agenda(home) == server.agenda() == [("03-05 16:00", "Vet"), ("03-06 18:00", "Swim")]
    cancel(home, "Vet")
    shared.sync()
    assert server.agenda() == [("03-06 18:00", "Swim")]
    server.delete("a b@c.ics")
    shared.sync()
    assert agenda(home) == [] and len(list(home.folder.root.glob(".sync/removed/*"))) == 1
    assert len(home.log.entries("Dana", kind="sync")) == 6
    assert home.log.entries("Mia", search="Vet") == []
    conditions = [("HTTP_IF_NONE_MATCH" in write, "HTTP_IF_MATCH" in write) for write in server.writes]
    assert conditions == [(True, False), (False, True), (False, True)]
    assert notices(home) == []


@pytest.mark.parametrize("origin", ["here", "phone"])
@pytest.mark.parametrize(
    ("edit", "expected"),
    [
        (lambda home: move(home, "Piano", "05-12T17:00", 1), "05-05 16,05-12 17,05-19 16,05-26 16"),
        (lambda home: move(home, "Piano", "05-06T09:00", 0), "05-06 09,05-12 16,05-19 16,05-26 16"),
        (lambda home: cancel(home, "Piano", 1), "05-05 16,05-19 16,05-26 16"),
        (lambda home: move(home, "Piano", "05-06T16:00"), "05-06 16,05-13 16,05-20 16,05-27 16"),
    ],
    ids=["move second", "move first", "cancel second", "move all"],
)
def test_changing_one_occurrence_keeps_the_series_on_the_server(home, server, shared, origin, edit, expected):
    if origin == "here":
        add(home, "Piano", "05-05T16:00", repeat=TUESDAYS)
    else:
        server.put("piano.ics", ics(event("Piano", "0505T16", f"RRULE:{TUESDAYS}")))
    shared.sync()
    edit(home)
    shared.sync()
    assert server.agenda() == agenda(home) == [(f"{start}:00", "Piano") for start in expected.split(",")]
    assert len(server.texts()) == 1


def test_an_occurrence_moved_on_a_phone_survives_our_next_edit(home, server, shared):
    second = event("Piano", "0512T17", "RECURRENCE-ID:20260512T210000Z")
    server.put("piano.ics", ics(event("Piano", "0505T16", f"RRULE:{TUESDAYS}"), second))
    shared.sync()
    move(home, "Piano", "05-19T18:00", 2)
    shared.sync()
    assert [start[-5:] for start, _ in server.agenda()] == ["16:00", "17:00", "18:00", "16:00"]


def test_a_second_sync_writes_nothing_and_alerts_nobody(home, server, shared):
    add(home, "Vet", people=["Priya"], repeat=TUESDAYS)
    server.put("swim.ics", ics(event("Swim")))
    server.put("chore.ics", ics("BEGIN:VTODO\r\nUID:chore\r\nSUMMARY:Bins\r\nEND:VTODO"))
    shared.sync()
    before, writes = footprint(home), len(server.writes)
    report = shared.sync()
    assert (report.changes, report.warnings, footprint(home), len(server.writes)) == ([], [], before, writes)
    (home.folder.root / ".sync" / "caldav.json").write_text("{damaged")
    report = shared.sync()
    assert (report.changes, report.conflicts, footprint(home), len(server.writes)) == ([], [], before, writes)


def test_an_undo_reaches_the_server(home, server, shared):
    step = add(home, "Vet")
    shared.sync()
    home.undo(step.id, "Dana")
    shared.sync()
    assert server.texts() == {}


def test_the_server_is_told_not_to_email_an_imported_events_guests(home, server, shared):
    guests = (f"ORGANIZER:mailto:{USER}", "ATTENDEE:mailto:priya@example.org")
    (home.folder.calendar / "party.ics").write_text(ics(event("Party", "0305T15", *guests)))
    for edit in (lambda: None, lambda: move(home, "Party", "03-05T16:00")):
        edit()
        shared.sync()
        assert "".join(server.texts().values()).count("SCHEDULE-AGENT=CLIENT") == 2


@pytest.mark.parametrize("made", ["in another app", "here"])
def test_mail_that_the_server_may_send_is_in_the_preview(home, server, shared, made):
    guests = (f"ORGANIZER:mailto:{USER}", "ATTENDEE:mailto:priya@example.org")
    text = ics(event("Party", "0305T15", *guests))
    (home.folder.calendar / "party.ics").write_text(text) if made == "here" else server.put("party.ics", text)
    shared.sync()
    moving = propose(home, "calendar.move", "Sam", event="Party", start="2026-03-05T16:00")
    removing = home.session("Dana").by_hand("calendar.cancel", {"event": "Party"})
    for step in (moving, removing):
        assert ("Priya" in dict(step.preview.details).get("Email", "")) == (made != "here")
        assert any("may email" in concern.fact for concern in step.concerns) == (made != "here")


@pytest.mark.parametrize("keep", ["mine", "theirs"])
@pytest.mark.parametrize(("mine", "theirs"), [("16", "17"), (None, "17"), ("16", None)])
def test_a_conflict_keeps_both_until_an_adult_chooses(home, server, shared, mine, theirs, keep):
    server.put("vet.ics", ics(event("Vet")))
    shared.sync()
    move(home, "Vet", f"03-05T{mine}:00") if mine else cancel(home, "Vet")
    server.put("vet.ics", ics(event("Vet", f"0305T{theirs}"))) if theirs else server.delete("vet.ics")
    sides = {
        side: [(f"03-05 {hour}:00", "Vet")] * bool(hour)
        for side, hour in (("mine", mine), ("theirs", theirs))
    }
    for _ in range(2):
        [conflict] = shared.sync().conflicts
        assert (agenda(home), server.agenda()) == (sides["mine"], sides["theirs"])
    assert ("4pm" if mine else "deleted") in conflict.mine and (
        "5pm" if theirs else "deleted"
    ) in conflict.theirs
    assert [len(notices(home, person)) for person in ("Sam", "Mia")] == [1, 0]
    assert "calendar conflicts" in problems(home) and not shared.due() and not shared.status()[0].ok
    with pytest.raises(NotAllowed):
        home.session("Mia").calendar_sync.resolve("Vet", keep)
    assert home.session("Sam").calendar_sync.resolve("Vet", keep).conflicts == []
    assert agenda(home) == server.agenda() == sides[keep]
    assert problems(home) == "" and shared.status()[0].ok


def test_keeping_mine_does_not_overwrite_a_version_that_nobody_saw(home, server, shared):
    server.put("vet.ics", ics(event("Vet")))
    shared.sync()
    move(home, "Vet", "03-05T16:00")
    server.put("vet.ics", ics(event("Vet", "0305T17")))
    shared.sync()
    server.put("vet.ics", ics(event("Vet", "0305T18")))
    [conflict] = home.session("Dana").calendar_sync.resolve("Vet", "mine").conflicts
    assert "6pm" in conflict.theirs and server.agenda() == [("03-05 18:00", "Vet")]
    assert len(notices(home)) == 2


@pytest.mark.parametrize(
    "edit", [lambda home: move(home, "Vet", "03-05T16:00"), lambda home: cancel(home, "Vet")]
)
def test_a_phones_edit_during_a_sync_is_not_overwritten(home, server, shared, edit):
    server.put("vet.ics", ics(event("Vet")))
    shared.sync()
    edit(home)

    def get_in_first(environ, respond):
        if environ["REQUEST_METHOD"] in ("PUT", "DELETE"):
            server.put("vet.ics", ics(event("Vet", "0305T17")))

    server.meddle = get_in_first
    assert len(shared.sync().conflicts) == 1
    assert server.agenda() == [("03-05 17:00", "Vet")]


def test_an_edit_here_during_a_sync_goes_through_and_is_not_overwritten(home, server, shared):
    server.put("a.ics", ics(event("A")))
    server.put("b.ics", ics(event("B")))
    shared.sync()
    move(home, "A", "03-05T09:00")
    server.put("b.ics", ics(event("B", "0305T17")))

    def edit_meanwhile(environ, respond):
        if environ["REQUEST_METHOD"] == "PUT":
            move(home, "B", "03-05T16:00")  # it would be locked out if sync held the database now

    server.meddle = edit_meanwhile
    assert [conflict.title for conflict in shared.sync().conflicts] == ["B"]
    assert ("03-05 16:00", "B") in agenda(home)


def test_a_server_that_gives_no_etag_for_a_put_causes_no_false_conflict(home, server, shared):
    def hide_the_etag(environ, respond):
        if environ["REQUEST_METHOD"] == "PUT":
            return server.radicale(environ, lambda status, _: respond(status, []))
        return None

    server.meddle = hide_the_etag
    add(home, "Vet")
    shared.sync()
    move(home, "Vet", "03-05T16:00")
    assert shared.sync().conflicts == [] and server.agenda() == [("03-05 16:00", "Vet")]


def test_sync_is_due_for_a_change_here_or_after_the_interval(home, server, shared, clock):
    server.put("swim.ics", ics(event("Swim")))
    assert shared.due() and shared.sync() and not shared.due()
    add(home, "Vet")
    assert shared.due() and shared.sync() and not shared.due()
    clock.skip(minutes=5)
    assert shared.due() and shared.sync() and not shared.due()
    clock.skip(days=-1)
    assert shared.due()


def test_disconnecting_keeps_the_events_and_forgets_the_rest(home, server, shared, clock, secrets):
    add(home, "Vet")
    shared.sync()
    home.session("Dana").calendar_sync.disconnect_caldav()
    clock.skip(days=2)
    assert (secrets, problems(home), shared.due(), shared.status()) == ({}, "", False, [])
    assert agenda(home) == server.agenda() == [("03-05 15:00", "Vet")]


def test_the_commands_connect_sync_and_resolve(home, server):
    def run(*words, typed=None):
        options = ["--home", str(home.folder.root), "--now", "2026-03-02T10:00:00-06:00"]
        return CliRunner().invoke(app, [*words, *options], input=typed, catch_exceptions=False)

    server.make_calendar("Work")
    server.put("vet.ics", ics(event("vet", title="Vet [/oops]")))
    assert run("calendar", "sync").exit_code == 1
    connected = run("connect", "caldav", typed=f"{server.url}\n{USER}\n{PASSWORD}\nHome\nfamily\n")
    assert "Connected to “Family”" in connected.stdout and "Added “Vet [/oops]” here" in connected.stdout
    move(home, "Vet [/oops]", "03-05T16:00")
    server.put("vet.ics", ics(event("vet", "0305T17")))
    assert json.loads(run("calendar", "sync", "--json").stdout)["conflicts"] == 1
    assert "[/oops]" in run("calendar", "conflicts").stdout
    assert run("calendar", "resolve", "vet [/oops]", "theirs", "--as", "Mia").exit_code == 1
    assert run("calendar", "resolve", "vet [/oops]", "theirs").exit_code == 0
    assert agenda(home) == [("03-05 17:00", "vet")]
    server.stop()
    down = run("calendar", "sync")
    assert down.exit_code == 1 and "can't be reached" in down.stdout
    assert "My copy is 1 minute old" in run("agenda").stderr
