"""What particular providers demand, and cancellations that come over the network."""
# ruff: noqa: F401, F811 (fixtures are imported)

import re

import icalendar
import pytest
from sync_samples import add, agenda, answer, event, ics, move, problems, secrets, server, shared
from test_sync_feeds import TERM, Feed, feed

CANCEL = ics("METHOD:CANCEL", event("1", "0305T15", "SEQUENCE:1", title="Play"))


def as_icloud(environ, respond):
    """It answers 404 to an event with no end: pimutils/vdirsyncer#1200."""
    if environ["REQUEST_METHOD"] == "PUT":
        events = icalendar.Calendar.from_ical(environ["wsgi.input"].getvalue()).events
        if any("DTEND" not in one for one in events):
            return answer("404 Not Found")(environ, respond)
    return None


@pytest.mark.parametrize(
    "end",
    ["DTEND;TZID=America/Chicago:20260305T150000", "DURATION:PT0S", "DTEND:20260301T000000Z", "X-NO:END"],
)
def test_an_event_that_takes_no_time_is_uploaded_with_an_end(home, server, shared, end):
    server.meddle = as_icloud
    home.folder.calendar.mkdir(exist_ok=True)
    text = ics(event("pill", "0305T15", "RRULE:FREQ=DAILY;COUNT=2")).replace("DURATION:PT1H", end)
    (home.folder.calendar / "pill.ics").write_bytes(text.encode())
    assert shared.sync().warnings == []
    move(home, "pill", "03-06T16:00", nth=1)
    add(home, "Bins", end="2026-03-05T15:00")
    assert shared.sync().warnings == [] and server.agenda() == agenda(home) and len(agenda(home)) == 3


def test_a_feed_that_answers_only_browsers(home, feed):
    """Microsoft 365 sends any other client to an error page: nextcloud/server#54799."""
    calendar = feed.answer

    def as_outlook(environ, respond):
        if environ["PATH_INFO"] == "/owa/auth/errorfe.aspx":
            return answer("500 Internal Server Error")(environ, respond)
        if not re.match(r"Mozilla/5\.0 \(.+\) Chrome/\d+", environ["HTTP_USER_AGENT"]):
            return answer("302 Found", Location="/owa/auth/errorfe.aspx?httpCode=500")(environ, respond)
        return calendar(environ, respond)

    feed.answer = as_outlook
    home.session("Dana").calendar_sync.subscribe("Work", feed.address)
    assert len(agenda(home)) == 4


@pytest.mark.parametrize("text", [CANCEL, TERM + CANCEL])
def test_a_cancellation_in_a_feed_is_only_suggested(home, feed, clock, text):
    home.session("Dana").calendar_sync.subscribe("School", feed.address)
    before = agenda(home)
    feed.give(text)
    for _ in range(2):
        [warning] = home.session().calendar_sync.sync().warnings
        assert "cancels “Play”, but nothing was removed" in warning and agenda(home) == before
        clock.skip(days=2)


def test_a_cancellation_on_the_server_is_only_suggested(home, server, shared):
    server.put("1.ics", ics(event("1", title="Play")))
    shared.sync()
    server.put("1.ics", CANCEL)
    [warning] = shared.sync().warnings
    assert "cancels “Play”" in warning and agenda(home) == [("03-05 15:00", "Play")]


def test_an_imported_cancellation_reaches_the_server(home, server, shared, tmp_path):
    server.put("1.ics", ics(event("1", "0305T15", "RRULE:FREQ=DAILY;COUNT=3", title="Play")))
    shared.sync()
    onward = "RECURRENCE-ID;RANGE=THISANDFUTURE:20260306T210000Z"
    (tmp_path / "mail.ics").write_bytes(CANCEL.replace("SEQUENCE", f"{onward}\r\nSEQUENCE").encode())
    home.session("Dana").by_hand("calendar.import", {"file": str(tmp_path / "mail.ics")})
    assert shared.sync().warnings == [] and server.agenda() == agenda(home) == [("03-05 15:00", "Play")]
