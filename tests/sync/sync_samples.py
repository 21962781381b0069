"""Fixtures and short ways to say things, for a family that shares its calendar."""

from datetime import date

import keyring
import pytest

from tests.servers.radicale import CalendarServer


@pytest.fixture(autouse=True)
def secrets(monkeypatch):
    """Stands in for the keyring, so that no test touches the real one."""
    kept = {}
    monkeypatch.setattr(keyring, "get_password", lambda *key: kept.get(key))
    monkeypatch.setattr(keyring, "set_password", lambda vault, name, text: kept.update({(vault, name): text}))
    monkeypatch.setattr(keyring, "delete_password", lambda *key: kept.pop(key, None))
    return kept


@pytest.fixture
def server(tmp_path):
    with CalendarServer(tmp_path) as server:
        yield server


@pytest.fixture
def shared(home, server):
    server.connect(home)
    return home.session("Dana").calendar_sync


def event(uid, start="0305T15", *lines, title=None):
    when = f"DTSTART;TZID=America/Chicago:2026{start}0000"
    rows = [f"UID:{uid}", f"SUMMARY:{title or uid}", when, "DURATION:PT1H", *lines]
    return "\r\n".join(["BEGIN:VEVENT", *rows, "END:VEVENT"])


def ics(*events):
    return "\r\n".join(["BEGIN:VCALENDAR", "VERSION:2.0", "PRODID:phone", *events, "END:VCALENDAR", ""])


def events(home):
    return home.agenda(date(2026, 1, 1), date(2027, 1, 1), "Dana")


def agenda(home):
    return sorted((f"{each.start:%m-%d %H:%M}", each.title) for each in events(home))


def by_hand(home, action, **args):
    step = home.session("Dana").by_hand(f"calendar.{action}", args)
    assert step.outcome == "done", step.because
    return step


def add(home, title, start="03-05T15:00", **details):
    return by_hand(home, "add", title=title, start=f"2026-{start}", **details)


def pointer(home, title, nth=None):
    found = [each for each in events(home) if each.title == title][nth or 0]
    return {"event": title, "uid": found.uid, "occurrence": None if nth is None else found.occurrence}


def move(home, title, start, nth=None):
    return by_hand(home, "move", start=f"2026-{start}", **pointer(home, title, nth))


def cancel(home, title, nth=None):
    return by_hand(home, "cancel", **pointer(home, title, nth))


def notices(home, person="Sam"):
    return [message.body for message in home.session(person).look().messages()]


def problems(home):
    return " ".join(home.session("Dana").look().calendar_problems())


def footprint(home):
    """Everything that a sync with no news must leave alone."""
    files = {
        path: (path.stat().st_ino, path.stat().st_mtime_ns) for path in home.folder.calendar.rglob("*.ics")
    }
    return files, home.session().revision()


def answer(status, body=b"", **headers):
    """A WSGI application that says the same to everything."""

    def application(environ, respond):
        respond(status, [(name.replace("_", "-"), value) for name, value in headers.items()])
        return [body]

    return application
