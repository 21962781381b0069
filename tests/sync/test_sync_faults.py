"""Servers that are down, slow, wrong or emptied, and a Homebase that is paused or killed."""
# ruff: noqa: F401, F811 (fixtures are imported)

import os
import time
from itertools import count
from pathlib import Path

import pytest
from sync_samples import (
    add,
    agenda,
    answer,
    by_hand,
    cancel,
    event,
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

from homebase import Home
from homebase.cli import app
from homebase.common.errors import NotAllowed
from homebase.connectors.calendar_sync import network
from homebase.connectors.calendar_sync.server import Server
from tests.servers.radicale import PASSWORD

THREE = [("03-05 15:00", title) for title in "ABC"]
XML = "application/xml"


@pytest.fixture
def three(home, server, shared):
    for title in "ABC":
        server.put(f"{title}.ics", ics(event(title)))
    shared.sync()


def silent(environ, respond):
    time.sleep(1)


def dripping(environ, respond):
    respond("207 Multi-Status", [])
    return (time.sleep(0.05) or b" " for _ in range(20))


FAULTS = {
    "silent": (silent, "too long"),
    "dripping": (dripping, "too long"),
    "broken": (answer("502 Bad Gateway"), "HTTP 502"),
    "busy": (answer("429 Too Many Requests", Retry_After="600"), "busy"),
    "new password": (answer("401 Unauthorized", WWW_Authenticate='Basic realm="x"'), "password"),
    "gone": (answer("404 Not Found"), "no longer on the server"),
    "sign-in page": (answer("200 OK", b"<html>Hotel wifi</html>", Content_Type="text/html"), "not a CalDAV"),
    "cut short": (answer("207 OK", b'<multistatus xmlns="DAV:"><resp', Content_Type=XML), "not a CalDAV"),
    "about nothing": (answer("207 OK", b'<multistatus xmlns="DAV:"/>', Content_Type=XML), "not a CalDAV"),
}


def test_a_faulty_server_loses_nothing_and_the_copys_age_is_said(
    home, server, shared, three, clock, monkeypatch
):
    add(home, "Vet")
    clock.skip(hours=3)
    before = footprint(home)
    for name, (server.meddle, words) in FAULTS.items():
        monkeypatch.setattr(network, "DEADLINE", 0.3 if words == "too long" else 30)
        [error] = shared.sync().errors
        assert words in error and "My copy is 3 hours old" in error, name
        assert footprint(home) == before
    listing = by_hand(home, "list").result.lines
    assert len(listing) == 5 and listing[-1] == error == problems(home) == shared.status()[0].detail
    server.meddle = None
    assert shared.sync().changes == ["Added “Vet” on the server."] and problems(home) == ""


def test_a_server_that_is_down_is_tried_less_and_less_often(home, server, shared, clock):
    server.stop()
    add(home, "Vet")
    tries = []
    for minute in range(16):
        if shared.due():
            assert "can't be reached" in shared.sync().errors[0]
            tries.append(minute)
        clock.skip(minutes=1)
    assert tries == [0, 1, 3, 7, 15]


def test_a_copy_that_nothing_refreshes_says_its_age(home, three, clock):
    clock.skip(days=3)
    assert "My copy is 3 days old" in problems(home)


@pytest.mark.parametrize("choice", ["restore", "delete"])
@pytest.mark.parametrize("accident", ["emptied", "swapped", "folder emptied"])
def test_events_that_all_vanish_wait_for_an_adult(home, server, shared, three, accident, choice):
    others = [("03-05 15:00", "Z")] * (accident == "swapped")
    if accident == "folder emptied":
        for path in home.folder.calendar.glob("*.ics"):
            path.unlink()
    else:
        server.remove_calendar()
        server.make_calendar("Family")
    if others:
        server.put("A.ics", ics(event("Z")))
    before = agenda(home), server.agenda()
    for _ in range(2):
        assert "3 events vanished" in shared.sync().errors[0]
    here = ["--home", str(home.folder.root), "--now", home.session().now().isoformat()]
    assert "--missing restore" in CliRunner().invoke(app, ["calendar", "sync", *here]).stdout
    assert (agenda(home), server.agenda()) == before and len(notices(home)) == 1
    with pytest.raises(NotAllowed):
        home.session("Mia").calendar_sync.sync(missing=choice)
    assert home.session("Sam").calendar_sync.sync(missing=choice).errors == []
    assert agenda(home) == server.agenda() == THREE * (choice == "restore") + others


@pytest.mark.parametrize("text", ["", "<html>", ics(event("A", "0230T15")), ics(event("A"), event("D"))])
def test_a_file_that_breaks_is_not_taken_for_a_change(home, server, shared, three, text):
    next(home.folder.calendar.glob("a-*.ics")).write_text(text)
    shared.sync()
    assert server.writes == [] and problems(home)


def test_an_event_that_cannot_be_read_is_not_taken_for_a_deletion(home, server, shared, three):
    server.put("A.ics", ics(event("A", "0305T15", "RRULE:FREQ=MINUTELY;COUNT=2")))
    server.put("B.ics", ics(event("B", "0305T16")))
    assert shared.sync().changes == ["Changed “B” here."]
    assert THREE[0] in agenda(home) and "A.ics on the server was left out" in problems(home)


@pytest.mark.parametrize("status", ["403 Forbidden", "412 Precondition Failed", "500 Oops"])
def test_one_refused_event_holds_up_no_other(home, server, shared, status):
    add(home, "Vet")
    server.put("swim.ics", ics(event("Swim")))
    server.meddle = lambda e, respond: answer(status)(e, respond) if e["REQUEST_METHOD"] == "PUT" else None
    report = shared.sync()
    assert report.changes == ["Added “Swim” here."] and f"“Vet” (HTTP {status[:3]})" in report.warnings[0]
    assert "the change to an event" in problems(home)  # children read this one
    assert len(agenda(home)) == 2 and not shared.due()


def test_a_pause_stops_sync_even_midway(home, server, shared):
    add(home, "Vet")
    add(home, "Swim")
    server.meddle = lambda environ, _: (
        home.session("Mia").pausing.pause() if environ["REQUEST_METHOD"] == "PUT" else None
    )
    assert "paused" in shared.sync().skipped and len(server.texts()) == 1
    asked = []
    server.meddle = lambda *_: asked.append(1)
    assert not shared.due() and "paused" in shared.sync().skipped and asked == []
    home.session("Dana").pausing.resume()
    assert len(shared.sync().changes) == 1


def test_two_syncs_never_run_at_once(home, server, shared, clock):
    other, reports = Home(home.folder.root, clock=clock), []
    server.meddle = lambda *_: reports.append(other.session().calendar_sync.sync())
    assert shared.sync().skipped is None
    assert reports and all("under way" in report.skipped for report in reports)


def test_state_from_a_newer_homebase_is_left_alone(home, shared, three):
    path = home.folder.root / ".sync" / "caldav.json"
    path.write_text('{"format": 2}')
    assert "newer Homebase" in shared.sync().skipped
    assert path.read_text() == '{"format": 2}' and agenda(home) == THREE


def killed_while_syncing(home, clock, effects):
    """Sync in a process that dies, with no clean-up, straight after its nth write or request."""
    if child := os.fork():
        status = os.waitstatus_to_exitcode(os.waitpid(child, 0)[1])
        assert status in (0, 9)
        return status == 9
    try:
        done = count(1)

        def fatal(effect):
            def wrapped(*args, **options):
                result = effect(*args, **options)
                return os._exit(9) if next(done) == effects else result

            return wrapped

        Server.put, Server.delete, Path.replace = map(fatal, (Server.put, Server.delete, Path.replace))
        os._exit(len(Home(home.folder.root, clock=clock).session().calendar_sync.sync().errors))
    finally:
        os._exit(1)


@pytest.mark.skipif(not hasattr(os, "fork"), reason="it kills a forked process")
def test_a_crash_at_any_point_loses_and_doubles_nothing(make_home, server, clock):
    expected = [("03-05 15:00", "E"), ("03-05 15:00", "F"), ("03-05 16:00", "A"), ("03-05 17:00", "B")]
    for effects in count(1):
        server.remove_calendar()
        server.make_calendar("Family")
        home = make_home(name=f"home-{effects}")
        if effects == 1:
            server.connect(home)
            settings = home.session().connections.get("caldav").settings
        home.session("Dana").connections.put("caldav", "", settings, PASSWORD)
        for title in "ABCD":
            (home.folder.calendar / f"{title}.ics").write_text(ics(event(title)))
        home.session().calendar_sync.sync()
        names = {name[0].upper(): name for name in server.texts()}
        (home.folder.calendar / "A.ics").write_text(ics(event("A", "0305T16")))
        server.put(names["B"], ics(event("B", "0305T17")))
        (home.folder.calendar / "C.ics").unlink()
        server.delete(names["D"])
        (home.folder.calendar / "E.ics").write_text(ics(event("E")))
        server.put("F.ics", ics(event("F")))
        died = killed_while_syncing(home, clock, effects)
        report = home.session().calendar_sync.sync()
        assert (report.errors, report.conflicts, problems(home)) == ([], [], ""), effects
        assert agenda(home) == server.agenda() == expected, effects
        if not died:
            break
    assert effects > 12
