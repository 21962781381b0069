"""A locked keyring is not a missing one: everything waits for it, and nothing is given up."""

import threading
from contextlib import contextmanager

import keyring
import pytest
from keyring import errors
from keyring.backends import fail

from homebase import HomebaseError
from homebase.cli.doctor_checks import examine
from homebase.connectors import system_keyring
from homebase.daemon.serve import Daemon
from tests.helpers import propose
from tests.servers.radicale import CalendarServer
from tests.servers.secret_service import SecretService
from tests.services.odd_servers import webhook

SECRET_SERVICE = errors.KeyringLocked("Failed to unlock the collection!")
MACOS = errors.KeyringError("Can't get password from keychain: (-25308, 'Unknown Error')")


@contextmanager
def locked(error=SECRET_SERVICE):
    keyring.get_keyring().locked_with = error
    yield
    keyring.get_keyring().locked_with = None


def send(home, to="Priya"):
    return home.approve(propose(home, "message.send", "Sam", to=[to], body="Hi").id, "Dana")


@pytest.mark.parametrize("error", [SECRET_SERVICE, MACOS, ConnectionResetError()])
def test_a_message_waits_for_days_and_goes_once_it_is_unlocked(home, mail, clock, error):
    mail.connect(home)
    with locked(error):
        step = send(home)
        entries = home.log.entries("Dana", step=step.id)
        assert "keyring is locked" in step.because and "once it is unlocked" in step.because
        for _ in range(8):
            clock.skip(hours=9)
            home.advance()
        assert (home._gate.steps.get(step.id).outcome, home.log.entries("Dana", step=step.id)) == (
            "scheduled",
            entries,
        )
    clock.skip(minutes=1)
    Daemon(home).once()
    assert (home._gate.steps.get(step.id).outcome, len(mail.arrived)) == ("done", 1)


def test_a_lock_does_not_use_up_a_messages_last_try(home, clock):
    with webhook() as hook:
        home.session("Dana").connections.connect_apprise("Priya", hook.url, test=False)
        hook.status = 429
        step = send(home)
        for _ in range(3):
            clock.skip(hours=1)
            home.advance()
        hook.status = 200
        with locked():
            clock.skip(hours=1)
            home.advance()
        clock.skip(minutes=1)
        home.advance()
    assert home._gate.steps.get(step.id).outcome == "done"


def test_sync_names_the_lock_and_does_not_back_off(home, clock, tmp_path):
    with CalendarServer(tmp_path) as server:
        server.connect(home)
        with locked():
            for _ in range(7):
                clock.skip(hours=1)
                [error] = home.session().calendar_sync.sync().errors
        assert "keyring is locked" in error and "Connect it again" not in error
        clock.skip(minutes=1)
        Daemon(home).once()
        assert all(source.ok for source in home.session().calendar_sync.status())


def test_phones_name_the_lock_and_pick_up_afterwards(home, ntfy, clock):
    dana = ntfy.connect(home, "Dana")
    propose(home, "calendar.add", "Mia", title="Sleepover", start="2026-03-05T15:00")
    with locked():
        for _ in range(8):
            clock.skip(minutes=10)
            home.session().phones.exchange()
    assert "keyring is locked" in home.session().phones.trouble and dana.requests == []
    clock.skip(minutes=1)
    Daemon(home).once()
    assert (len(dana.requests), home.session().phones.trouble) == (1, None)


def test_connecting_names_the_lock_and_saves_nothing(home, mail, ntfy):
    for connect in (mail.connect, lambda home: ntfy.connect(home, "Dana")):
        with locked(), pytest.raises(HomebaseError, match="keyring is locked"):
            connect(home)
    assert home.session().connections.every() == []


def test_the_doctor_says_to_unlock_it(home, mail, ntfy, clock):
    mail.connect(home), ntfy.connect(home, "Dana")
    with locked():
        faults = [finding for finding in examine(home.folder.root, clock) if finding.state == "fault"]
    assert [fault.part for fault in faults] == ["mail", "phones"]
    assert all("is locked" in fault.detail and "Nothing needs connecting" in fault.fix for fault in faults)


@pytest.mark.parametrize("connected_again", [False, True])
def test_what_is_disconnected_meanwhile_is_forgotten_later(home, mail, vault, connected_again):
    mail.connect(home)
    with locked():
        home.session("Dana").connections.remove("mail", "")
        Daemon(home).once()
    assert home.session().connections.every() == [] and len(vault) == 1
    if connected_again:
        mail.connect(home)
    Daemon(home).once()
    assert len(vault) == connected_again


def test_a_prompt_that_nobody_answers_holds_nothing_up(home, mail, monkeypatch):
    mail.connect(home)
    answered = threading.Event()
    monkeypatch.setattr(system_keyring, "PATIENCE", 0.05)
    monkeypatch.setattr(keyring, "get_password", lambda *_: answered.wait())
    step = send(home)
    answered.set()
    assert step.outcome == "scheduled" and "keyring is locked" in step.because


def test_gnome_keyring_is_found_late_waited_for_and_then_used(
    home, mail, clock, tmp_path, monkeypatch, request
):
    with SecretService(tmp_path) as service:
        request.addfinalizer(keyring.backend.get_all_keyring.reset)
        monkeypatch.setenv("DBUS_SESSION_BUS_ADDRESS", service.address)
        monkeypatch.delenv("PYTHON_KEYRING_BACKEND")
        keyring.set_keyring(fail.Keyring())  # as the library decides when it looks too early
        service.start(unlocked=True)
        assert system_keyring.read("vault", "entry") is None
        mail.connect(home)
        service.start(unlocked=False)
        step = send(home)
        assert step.outcome == "scheduled" and "keyring is locked" in step.because
        service.start(unlocked=True)
        clock.skip(minutes=1)
        home.advance()
    assert (home._gate.steps.get(step.id).outcome, len(mail.arrived)) == ("done", 1)
