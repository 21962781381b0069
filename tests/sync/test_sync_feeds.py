"""Read-only feeds from a real HTTP server."""
# ruff: noqa: F401, F811 (fixtures are imported)

import gzip
import logging
import time

import pytest
from sync_samples import (
    agenda,
    answer,
    event,
    events,
    footprint,
    ics,
    notices,
    pointer,
    problems,
    secrets,
    server,
    shared,
)
from typer.testing import CliRunner

from homebase.cli import app
from homebase.common.errors import BadInput, HomebaseError, NotAllowed
from homebase.connectors.calendar_sync import feeds, network
from tests.servers.radicale import WebServer

TOKEN = "private-5ecre7"
EVENTS = [
    event("1", title="Play"),
    event("2", "0306T09", "RRULE:FREQ=WEEKLY;COUNT=2", title="Swim"),
    event("3", title="Trip"),
]
TERM = ics(*EVENTS)


class Feed(WebServer):
    def __init__(self):
        super().__init__(self._serve)
        self.asked = []
        self.give(TERM)

    @property
    def address(self):
        return f"{self.url}/{TOKEN}/basic.ics"

    def give(self, text, **headers):
        self.answer = answer("200 OK", text.encode(), **headers)

    def _serve(self, environ, respond):
        self.asked.append(environ)
        return self.answer(environ, respond)


@pytest.fixture
def feed():
    with Feed() as feed:
        yield feed


@pytest.fixture
def school(home, feed):
    home.session("Dana").calendar_sync.subscribe("School", feed.address)
    return home.session("Dana").calendar_sync


def test_a_feeds_events_are_shown_but_never_changed_pushed_or_exported(home, school, server, shared):
    found = events(home)
    assert [each.feed for each in found] == ["School"] * 4
    assert [home.session("Dana").look().event(each.uid, each.occurrence) for each in found] == found
    for action, args in (("move", {"start": "2026-03-09T10:00"}), ("cancel", {})):
        step = home.session("Dana").by_hand(f"calendar.{action}", pointer(home, "Play") | args)
        assert step.outcome != "done" and "only its owner" in step.because
    shared.sync(everything=True)
    assert events(home) == found and server.texts() == {}
    assert b"VEVENT" not in home.session("Dana").look().calendar_export()


@pytest.mark.parametrize(
    "again",
    [
        TERM,
        TERM.replace("DURATION", "DTSTAMP:20260302T170000Z\r\nDURATION"),
        TERM.replace("DURATION", "SEQUENCE:7\r\nLAST-MODIFIED:20260302T170000Z\r\nDURATION"),
        TERM.replace("UID:", "UID:fresh-"),
        TERM.replace(";TZID=America/Chicago:20260305T150000", ":20260305T210000Z").replace("\r\n", "\n"),
        ics(*reversed(EVENTS)),
    ],
    ids=["same", "stamps", "sequence", "UIDs", "spelling", "order"],
)
def test_an_unchanged_feed_writes_nothing_and_alerts_nobody(home, feed, school, again):
    before = footprint(home), events(home)
    feed.give(again)
    report = school.sync()
    assert (report.changes, report.errors, len(feed.asked)) == ([], [], 2)
    assert (footprint(home), events(home)) == before and notices(home) == []


def test_a_changed_feed_is_followed_and_logged(home, feed, school):
    feed.give(ics(event("1", "0305T16", title="Play"), EVENTS[1], event("4", title="Fair")))
    said = "The feed “School”: 1 event added, 1 event changed, 1 event removed."
    assert school.sync().changes == [said] == [home.log.entries("Dana", kind="sync")[-1].summary]
    assert agenda(home)[:2] == [("03-05 15:00", "Fair"), ("03-05 16:00", "Play")] and len(agenda(home)) == 4


def test_a_feed_is_fetched_hourly_and_only_if_it_changed(home, feed, school, clock):
    feed.give(TERM, ETag='"v1"', Last_Modified="Mon, 02 Mar 2026 09:00:00 GMT")
    school.sync()
    feed.answer = answer("304 Not Modified")
    clock.skip(minutes=59)
    assert not school.due()
    clock.skip(minutes=1)
    assert school.due() and school.sync().errors == [] and not school.due() and len(events(home)) == 4
    assert feed.asked[-1]["HTTP_IF_NONE_MATCH"] == '"v1"' and "HTTP_IF_MODIFIED_SINCE" in feed.asked[-1]


def dripping(environ, respond):
    respond("200 OK", [])
    return (time.sleep(0.05) or b" " for _ in range(20))


FAULTS = {
    "revoked": (answer("404 Not Found", TOKEN.encode()), "subscribe again"),
    "broken": (answer("500 Oops"), "HTTP 500"),
    "web page": (answer("200 OK", f"<p>No {TOKEN} here".encode()), "not a calendar"),
    "cut short": (answer("200 OK", TERM[:200].encode()), "Only part"),
    "emptied": (answer("200 OK", ics().encode()), "no events"),
    "huge": (answer("200 OK", b" " * 2**21), "the limit of 1 MB"),
    "huge unpacked": (answer("200 OK", gzip.compress(b" " * 2**21), Content_Encoding="gzip"), "larger than"),
    "many events": (answer("200 OK", b"BEGIN:VEVENT\n" * 50_001), "the limit is 50,000 events"),
    "not gzip": (answer("200 OK", b"plain", Content_Encoding="gzip"), "can't be reached"),
    "in circles": (answer("302 Found", Location=f"/{TOKEN}"), "can't be reached"),
    "dripping": (dripping, "too long"),
}


def test_a_faulty_feed_keeps_its_copy_and_its_secret(home, feed, school, clock, monkeypatch, caplog):
    caplog.set_level(logging.DEBUG)
    monkeypatch.setattr(feeds, "MOST_BYTES", 2**20)
    clock.skip(hours=5)
    before = footprint(home)
    for name, (feed.answer, words) in FAULTS.items():
        monkeypatch.setattr(network, "DEADLINE", 0.3 if words == "too long" else 30)
        [error] = school.sync().errors
        assert words in error and "My copy is 5 hours old" in error and TOKEN not in error, name
        assert footprint(home) == before and problems(home) == error
    feed.stop()
    assert "can't be reached" in school.sync().errors[0]
    written = b"".join(path.read_bytes() for path in home.folder.root.rglob("*") if path.is_file())
    assert TOKEN.encode() not in written and TOKEN not in caplog.text


def test_a_feed_that_stays_empty_for_a_day_is_believed(home, feed, school, clock):
    feed.give(ics())
    clock.skip(days=2)
    assert school.sync().errors and len(events(home)) == 4
    clock.skip(hours=1)
    assert school.sync().errors and len(events(home)) == 4
    clock.skip(days=1)
    assert school.sync().errors == [] and events(home) == []


def test_one_bad_event_in_a_feed_hides_no_other(home, feed, school):
    feed.give(ics(event("9", "0230T15", title="Bad"), *EVENTS))
    school.sync()
    assert len(events(home)) == 4 and "line 7: in an event" in problems(home)


def test_feeds_may_share_uids_but_one_event_shows_once(home, feed, school):
    feed.give(ics(event("1", title="Match"), EVENTS[2]))
    home.session("Sam").calendar_sync.subscribe("Soccer", feed.address)
    assert [title for start, title in agenda(home) if start == "03-05 15:00"] == ["Match", "Play", "Trip"]
    home.session("Dana").calendar_sync.unsubscribe("school")
    assert [each.feed for each in events(home)] == ["Soccer"] * 2 and len(school.status()) == 1


def test_a_demo_home_checks_where_a_feed_redirects(home, feed, monkeypatch):
    with Feed() as outside:
        monkeypatch.setattr(
            "homebase.connectors.connections.is_loopback", lambda url: url.startswith(f"{feed.url}/")
        )
        feed.answer = answer("302 Found", Location=outside.address)
        with pytest.raises(BadInput, match="demo home"):
            home.session("Dana").calendar_sync.subscribe("School", feed.address)
        assert outside.asked == []


def test_a_subscription_that_fails_saves_nothing(home, feed):
    feed.answer = answer("404 Not Found")
    for name, url, by, error in [
        ("School", feed.address, "Mia", NotAllowed),
        ("../School", feed.address, "Dana", BadInput),
        ("School", "file:///school.ics", "Dana", BadInput),
        ("School", feed.address, "Dana", HomebaseError),
    ]:
        with pytest.raises(error):
            home.session(by).calendar_sync.subscribe(name, url)
    assert home.session().connections.every() == [] and len(feed.asked) == 1


@pytest.mark.parametrize(
    "given", ["webcal://example.org/a.ics", "WEBCALS://example.org/a.ics", " example.org/a.ics"]
)
def test_webcal_means_https(given):
    assert network.web_address(given) == "https://example.org/a.ics"


def test_the_commands_subscribe_and_unsubscribe(home, feed):
    def run(*words, typed=None):
        return CliRunner().invoke(app, ["calendar", *words, "--home", str(home.folder.root)], input=typed)

    assert "3 events added" in run("subscribe", "School", typed=f"{feed.address}\n").stdout
    assert "up to date" in run("sync").stdout
    assert [run("unsubscribe", "School").exit_code for _ in range(2)] == [0, 2]
    assert events(home) == []
