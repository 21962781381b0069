"""Approved messages through the real Apprise, to a webhook on loopback."""

import io
import logging

import pytest

from homebase import BadInput, HomebaseError
from homebase.connectors.delivery import messenger
from tests.helpers import propose
from tests.services.odd_servers import talking, webhook


@pytest.fixture
def hook(home):
    with webhook() as server:
        home.session("Dana").connections.connect_apprise(
            "Priya", f"{server.url}?retry=3&optional=yes", test=False
        )
        yield server


def send(home, *to):
    return home.approve(propose(home, "message.send", "Sam", to=list(to), body="<b>5 & 6</b>").id, "Dana")


def test_a_contacts_own_url_comes_before_mail(home, hook, mail):
    mail.connect(home)
    step = send(home, "Priya", "Tom")
    assert ("Goes out", "to Priya through JSON (Apprise)") in step.preview.details
    assert [body["message"] for body in hook.received] == ["<b>5 & 6</b>\n\n— Homebase, for Sam"]
    assert (step.outcome, [arrival.to for arrival in mail.arrived]) == ("done", [["tom@example.org"]])


def test_a_paused_home_sends_no_test(home, hook):
    home.session("Dana").pausing.pause()
    with pytest.raises(HomebaseError, match="paused, so it can't send a test"):
        home.session("Dana").connections.connect_apprise("Tom", hook.url)
    assert hook.received == []


def test_others_still_get_a_draft(home, hook):
    step = send(home, "Priya", "Tom")
    assert "Sent Priya" in step.result.text and step.result.link.startswith("mailto:tom@example.org?")


@pytest.mark.parametrize(
    ("status", "outcome"), [(429, "scheduled"), (404, "failed"), (502, "uncertain"), (None, "uncertain")]
)
def test_only_what_certainly_did_not_go_is_retried(home, hook, status, outcome):
    hook.status = status
    assert (send(home, "Priya").outcome, len(hook.received)) == (outcome, 1)


def test_a_refused_connection_is_retried(home, clock):
    with webhook() as gone:
        home.session("Dana").connections.connect_apprise("Priya", gone.url)
    step = send(home, "Priya")
    assert step.outcome == "scheduled"
    with webhook(gone.port) as back:
        clock.skip(minutes=1)
        home.advance()
        assert (home._gate.steps.get(step.id).outcome, len(back.received)) == ("done", 1)


def test_a_silent_service_is_uncertain(home, monkeypatch):
    monkeypatch.setattr(messenger, "TIMEOUT", 0.3)
    with talking() as silent:
        home.session("Dana").connections.connect_apprise(
            "Priya", f"json://127.0.0.1:{silent.port}/?rto=1", test=False
        )
        assert send(home, "Priya").outcome == "uncertain"


def test_a_yes_does_not_carry_over_to_a_new_url(home, hook):
    step = propose(home, "message.send", "Sam", to=["Priya"], body="Hi")
    home.session("Dana").connections.connect_apprise("Priya", f"{hook.url}-other", test=False)
    assert home.approve(step.id, "Dana").declined and hook.received == []


def test_the_url_is_in_no_file_log_or_message(home, hook, caplog, monkeypatch):
    caplog.set_level(logging.INFO)
    monkeypatch.setattr(logging.root, "handlers", [logging.StreamHandler(logged := io.StringIO())])
    hook.status = 500
    send(home, "Priya")
    with pytest.raises(HomebaseError, match="nothing was saved") as failure:
        home.session("Dana").connections.connect_apprise("Tom", hook.url)
    files = b"".join(path.read_bytes() for path in home.folder.root.rglob("*") if path.is_file())
    assert "hook-secret" not in f"{failure.value} {logged.getvalue()} {files}"


@pytest.mark.parametrize(
    "url", ["json://hooks.invalid/x", "ntfy://localhost", "pover://user@localhost", "no-such://x", ""]
)
def test_a_demo_home_takes_only_a_webhook_on_this_machine(home, url):
    with pytest.raises(BadInput):
        home.session("Dana").connections.connect_apprise("Priya", url, test=False)


def test_a_removed_contacts_url_is_forgotten(home, hook, vault):
    home.session("Dana").people.remove("Priya")
    assert (home.session().connections.every(), vault) == ([], {})
