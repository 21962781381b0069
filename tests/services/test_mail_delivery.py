"""Approved messages against a real SMTP server."""

from concurrent.futures import ThreadPoolExecutor
from datetime import timedelta
from email import message_from_bytes, policy

import pytest

from homebase import BadInput, Home, HomebaseError, NotAllowed
from homebase.connectors.delivery import smtp
from homebase.gate.queue.timing import RETRY_AFTER
from tests.helpers import edit_household, notices, plan, propose, write_rules
from tests.servers.smtp import PASSWORD, USER, MailServer
from tests.services.odd_servers import talking


@pytest.fixture
def home(home, mail):
    mail.connect(home)
    return home


def send(home, *to, body="We're running late"):
    step = propose(home, "message.send", "Sam", to=list(to), body=body)
    return home.approve(step.id, "Dana")


def retry(home, clock, step):
    clock.now = home._gate.steps.get(step.id).retry_at
    home.advance()
    return home._gate.steps.get(step.id)


def kept(home):
    drafts = home.folder.outbox.glob("*.eml")
    return [str(message_from_bytes(path.read_bytes(), policy=policy.default)["To"]) for path in drafts]


def test_nothing_goes_before_the_yes_and_the_preview_says_how_it_will(home, mail):
    step = propose(home, "message.send", "Sam", to=["Priya"], body="We're running late")
    assert ("Goes out", f"by email from {USER}") in step.preview.details
    assert (step.outcome, mail.arrived) == ("waiting", [])

    assert home.approve(step.id, "Dana").outcome == "done"
    [arrival] = mail.arrived
    assert (arrival.to, arrival.encrypted) == (["priya@example.org"], True)
    assert arrival.text == "We're running late\n\n— Homebase, for Sam\n"
    assert arrival.mail["From"] == f"Homebase for Sam <{USER}>"
    assert arrival.mail["Reply-To"] == "Sam <sam@example.org>"
    assert arrival.mail["Date"].datetime == home.session().now()
    assert arrival.mail["Message-ID"].endswith("@example.org>")
    assert kept(home) == []


@pytest.mark.parametrize("security", ["tls", "none"])
def test_implicit_tls_and_plain_loopback(home, tmp_path, monkeypatch, security):
    with MailServer(tmp_path, security) as server:
        monkeypatch.setenv("SSL_CERT_FILE", str(server.authority_file))
        server.connect(home)
        assert send(home, "Priya").outcome == "done"
        assert [arrival.encrypted for arrival in server.arrived] == [security == "tls"]


def test_the_text_arrives_as_it_was_shown(home, mail):
    body = "Café at 3 🎂\n.\n.. dots\nBcc: tom@example.org\n" + "long " * 400 + "end"
    send(home, "Priya", body=body)
    [arrival] = mail.arrived
    assert arrival.text.startswith(body) and arrival.to == ["priya@example.org"]


def test_sent_mail_cannot_be_undone(home):
    assert "left the house" in home.undo(send(home, "Priya").id, "Dana").declined


def test_connecting_mail_asks_again_about_what_was_approved_as_a_draft(home, mail, clock):
    home.session("Dana").connections.remove("mail", "")
    step = propose(home, "message.send", "Sam", to=["Priya"], body="Hi", at="2026-03-02T11:00")
    assert home.approve(step.id, "Dana").outcome == "scheduled"
    mail.connect(home)
    clock.skip(hours=1)
    home.advance()
    assert (home._gate.steps.get(step.id).outcome, mail.arrived) == ("waiting", [])


def test_partial_refusal_is_reported_by_name(home, mail):
    mail.replies["tom@example.org"] = "550 5.1.1 No such user"
    step = send(home, "Priya", "Tom", "Mia")
    assert step.outcome == "done" and [arrival.to for arrival in mail.arrived] == [["priya@example.org"]]
    assert "Told Mia and sent Priya" in step.result.text
    assert "not gone to Tom: 127.0.0.1 said 550 5.1.1 No such user" in step.result.text
    assert step.result.link.startswith("mailto:tom@example.org?") and kept(home) == ["Tom <tom@example.org>"]


def test_a_retry_reaches_only_those_who_were_missed(home, mail, clock):
    mail.replies["tom@example.org"] = "450 4.2.1 Slow down"
    step = send(home, "Priya", "Tom", "Mia")
    assert step.outcome == "scheduled" and "try again at 10:01am" in home.session("Sam").describe(step).text
    assert "already gone to Priya" in home.undo(step.id, "Dana").because
    mail.replies.clear()
    assert retry(home, clock, step).outcome == "done"
    assert [arrival.to for arrival in mail.arrived] == [["priya@example.org"], ["tom@example.org"]]
    assert len(home.session("Mia").look().messages()) == 1


@pytest.mark.parametrize("stage", ["MAIL", "priya@example.org", "DATA"])
def test_a_4xx_is_retried_and_a_5xx_is_not(home, mail, clock, stage):
    mail.replies[stage] = "451 4.3.0 Try later"
    step = send(home, "Priya")
    assert step.outcome == "scheduled"
    mail.replies[stage] = "554 5.7.1 Never"
    step = retry(home, clock, step)
    assert (step.outcome, mail.arrived) == ("failed", []) and "554" in step.because


def test_a_server_that_stays_down_is_given_up_on_and_the_message_is_kept(home, mail, clock):
    mail.stop()
    step, _ = plan(
        home,
        "Sam",
        {"action": "message.send", "args": {"to": ["Priya"], "body": "Hi"}},
        {"action": "shopping.add", "args": {"item": "cake"}, "after": [0]},
    )
    step = home.approve(step.id, "Dana")
    for wait in RETRY_AFTER:
        assert (step.outcome, step.retry_at) == ("scheduled", clock.now + wait)
        assert [message.state for message in home.session("Sam").look().messages()] == ["scheduled"]
        step = retry(home, clock, step)
    assert step.outcome == "failed" and "cannot be reached" in step.because
    assert kept(home) == ["Priya <priya@example.org>"]
    assert home.session("Sam").describe(step).link.startswith("mailto:priya@example.org?")
    assert any(
        (message.link or "").startswith("mailto:")
        for message in home.session("Sam").look().messages()
        if message.unread
    )
    assert [later.outcome for later in home._gate.steps.depending_on(step)] == ["skipped"]


def test_a_retry_meets_the_pause_and_the_rules_again(home, mail, clock):
    mail.stop()
    step = send(home, "Priya")
    mail.start()
    home.session("Mia").pausing.pause()
    assert retry(home, clock, step).outcome == "scheduled"
    write_rules(home, "Never send messages to Priya.")
    home.session("Dana").pausing.resume()
    assert (home._gate.steps.get(step.id).outcome, mail.arrived) == ("refused", [])


def test_retries_use_a_grant_only_once(home, mail, clock):
    grant = home.session().grants.offer_for_goal(
        "Sam", "the carpool", "carpool", ["Priya"], clock.now + timedelta(days=1)
    )
    home.session("Sam").grants.seal(grant.id)
    mail.stop()
    step = propose(home, "message.send", "Sam", to=["Priya"], body="Hi")
    retry(home, clock, step)
    mail.start()
    assert retry(home, clock, step).outcome == "done"
    assert [effect.used for effect in home.session().grants.get(grant.id).effects if effect.used] == [1]


def test_a_waiting_retry_can_be_called_off(home, mail, clock):
    mail.stop()
    step = send(home, "Priya")
    assert home.undo(step.id, "Dana").outcome == "undone"
    mail.start()
    assert (retry(home, clock, step).outcome, mail.arrived) == ("undone", [])


def test_a_lost_answer_is_uncertain_and_never_resent(home, mail, clock):
    mail.hang_up_after_data = True
    step = send(home, "Priya")
    clock.skip(hours=3)
    home.advance()
    assert (home._gate.steps.get(step.id).outcome, len(mail.arrived), kept(home)) == ("uncertain", 1, [])
    assert "may have gone to Priya" in notices(home, "Sam")[0]


def test_the_home_stays_usable_during_a_slow_send(home, mail, clock):
    mail.hold("DATA")
    with ThreadPoolExecutor() as pool:
        sending = pool.submit(send, home, "Priya")
        assert mail.holding.wait(30)
        other = Home(home.folder.root, clock=clock)
        assert other.session("Mia").by_hand("shopping.add", {"item": "milk"}).outcome == "done"
        assert other._gate.steps.get("1").outcome == "running"
        mail.release()
        assert (sending.result().outcome, len(mail.arrived)) == ("done", 1)


def test_nothing_leaves_from_inside_a_transaction(home, mail):
    write_rules(home, "Homebase may send messages to Priya without asking.")
    with home._gate.context.store.db.transaction():
        step = propose(home, "message.send", "Sam", to=["Priya"], body="Hi")
        assert (step.outcome, mail.arrived) == ("held", [])
    home.advance()
    assert len(mail.arrived) == 1


def test_an_address_that_mail_cannot_carry_costs_only_its_owner(home, mail):
    edit_household(home, "tom@example.org", "tøm@example.org")
    step = send(home, "Priya", "Tom")
    assert "not gone to Tom" in step.result.text and len(mail.arrived) == 1


def test_a_missing_password_waits_for_a_process_that_has_it(home, mail, clock, vault, monkeypatch):
    vault.clear()
    step = send(home, "Priya")
    assert step.outcome == "scheduled" and "HOMEBASE_MAIL_SECRET" in step.because
    monkeypatch.setenv("HOMEBASE_MAIL_SECRET", PASSWORD)
    assert retry(home, clock, step).outcome == "done"


def test_the_password_is_nowhere_in_the_home(home, mail, vault):
    mail.replies["MAIL"] = f"550 Not with {PASSWORD}"
    assert PASSWORD not in send(home, "Priya").because
    assert list(vault.values()) == [PASSWORD]
    assert not any(
        PASSWORD.encode() in path.read_bytes() for path in home.folder.root.rglob("*") if path.is_file()
    )


@pytest.mark.parametrize(
    ("changes", "problem"),
    [
        ({"password": "wrong"}, "does not accept the password"),
        ({"password": "pässword"}, "letters that mail cannot carry"),
        ({"security": "tls"}, "does not speak TLS"),
    ],
)
def test_settings_that_fail_the_test_are_not_saved(home, mail, changes, problem):
    before = home.session().connections.every()
    with pytest.raises(HomebaseError, match=problem):
        mail.connect(home, **changes)
    assert home.session().connections.every() == before and send(home, "Priya").outcome == "done"


@pytest.mark.parametrize("security", ["starttls", "tls"])
def test_certificates_are_verified(home, tmp_path, monkeypatch, security):
    with MailServer(tmp_path, security) as unknown, pytest.raises(HomebaseError, match="cannot be trusted"):
        unknown.connect(home)
    with MailServer(tmp_path, security, name="mail.invalid") as misnamed:
        monkeypatch.setenv("SSL_CERT_FILE", str(misnamed.authority_file))
        with pytest.raises(HomebaseError, match="cannot be trusted"):
            misnamed.connect(home)


def test_encryption_is_never_dropped(home, unlocked_home, tmp_path):
    with (
        MailServer(tmp_path, "none") as plain,
        pytest.raises(HomebaseError, match="does not offer encryption"),
    ):
        plain.connect(home, security="starttls")
    with pytest.raises(BadInput, match="only to a server on this machine"):
        unlocked_home.session("Dana").connections.connect_mail("mail.invalid", USER, security="none")


@pytest.mark.parametrize(
    ("behaviour", "problem"),
    [
        ({}, "did not answer in time"),
        ({"drip": b"220-wait\r\n"}, "did not answer in time|hung up"),
        ({"first": b"HTTP/1.1 400 Bad Request\r\n\r\n"}, "does not answer as a mail server does"),
    ],
)
def test_a_slow_or_senseless_server_gets_a_clear_message(home, mail, monkeypatch, behaviour, problem):
    if "first" not in behaviour:
        monkeypatch.setattr(smtp, "PATIENCE", 0.3)
    with talking(**behaviour) as odd, pytest.raises(HomebaseError, match=problem):
        mail.connect(home, port=odd.port)


def test_a_demo_home_sends_nothing_off_the_machine(home):
    with pytest.raises(BadInput, match="demo home"):
        home.session("Dana").connections.connect_mail("mail.invalid", USER)
    home.session("Dana").connections.put(
        "mail", "", home.session().connections.get("mail").settings | {"host": "mail.invalid"}, None
    )
    step = send(home, "Priya")
    assert step.outcome == "failed" and "demo home" in step.because


def test_only_an_adult_connects(home, mail):
    with pytest.raises(NotAllowed):
        mail.connect(home, by="Mia")


def test_the_timer_takes_up_a_retry(home, mail, clock):
    mail.stop()
    clock.skip(seconds=30)
    step = send(home, "Priya")
    mail.start()
    for seconds, outcome in ((45, "scheduled"), (15, "done")):
        clock.skip(seconds=seconds)
        home.tick()
        assert home._gate.steps.get(step.id).outcome == outcome
