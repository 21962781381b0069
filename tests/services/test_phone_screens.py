"""What a phone shows: all of what it can approve, and word of every tap."""

import json

import pytest
from typer.testing import CliRunner

from homebase.cli import app
from homebase.cli.doctor_checks import examine
from homebase.connectors.ntfy import Ntfy, NtfyFault
from tests.helpers import edit_household, notices, propose, write_rules
from tests.servers.ntfy import NtfyServer, buttons
from tests.servers.phone_apps import firebase_sizes, working_on_lock_screen


@pytest.fixture
def dana(home, ntfy):
    return ntfy.connect(home, "Dana")


def ask(home, title="Sleepover"):
    return propose(home, "calendar.add", "Mia", title=title, start="2026-03-05T15:00")


def answer_to(phone, exchange, label, shown=None):
    """The one notification that a tap brings."""
    before = len(phone.everything)
    phone.tap(label, shown)
    exchange(), exchange()
    [told] = phone.everything[before:]
    return told


@pytest.mark.parametrize("unit", ["word ", "é", "प", "🎂", "<>&", '"\\', "a\n"])
def test_whatever_is_sent_survives_firebase_and_only_the_whole_can_be_approved(home, dana, exchange, unit):
    width = len(json.dumps(unit, ensure_ascii=False).encode()) - 2 + 15 * ("<" in unit)
    bodies = [unit * (size // width) + "end" for size in (100, *range(150, 1000, 60), 1400, 2300)]
    for body in bodies:
        propose(home, "message.send", "Sam", to=["Priya"], body=body)
        propose(home, "message.send", "Sam", to=["Dana"], body=body)
    exchange()
    sizes = [firebase_sizes(shown) for shown in dana.everything]
    assert len(sizes) == 1 + 2 * len(bodies) and all(whole <= 4000 and ios <= 4096 for whole, ios in sizes)
    approvable = ["Approve" in buttons(shown) for shown in dana.requests]
    for body, shown, can in zip(bodies, dana.requests, approvable, strict=True):
        assert (body if can else "too long") in shown["message"]
    assert approvable[0] and not approvable[-1]
    assert max(firebase_sizes(shown)[0] for shown in dana.requests) > 3600  # little room is wasted


def test_each_tap_is_acknowledged_with_how_things_stand(home, dana, clock, exchange):
    ask(home)
    exchange()
    clock.set("2026-03-02T23:00")  # quiet hours
    first, again = answer_to(dana, exchange, "Approve"), answer_to(dana, exchange, "Approve")
    assert (first["title"], again["title"]) == ("Approved", "Already settled")
    assert all("Sleepover" in told["message"] and "It is done." in told["message"] for told in (first, again))
    assert first["sequence_id"] == dana.requests[0]["sequence_id"] and not buttons(first)
    assert "“Deny” did not count" in answer_to(dana, exchange, "Deny")["message"]
    assert notices(home, "Dana") == []


def test_a_no_and_one_yes_of_two_are_acknowledged(home, dana, exchange):
    write_rules(home, "Adding events needs both parents' approval.")
    ask(home)
    exchange()
    assert answer_to(dana, exchange, "Approve")["message"].endswith("It waits for Sam.")
    ask(home, "Party")
    exchange()
    assert answer_to(dana, exchange, "Deny")["title"] == "Denied"


@pytest.mark.parametrize(("answer", "title"), [("approve", "Already settled"), ("deny", "Not counted")])
def test_a_tap_a_week_after_someone_else_answered_is_acknowledged_once(
    home, dana, clock, exchange, answer, title
):
    step = ask(home)
    exchange()
    getattr(home, answer)(step.id, "Sam")
    clock.skip(days=7)
    exchange()
    assert answer_to(dana, exchange, "Approve")["title"] == title


def test_a_voided_button_is_acknowledged_without_its_request(home, dana, exchange):
    ask(home)
    exchange()
    edit_household(home, "d@example.org", "dana@example.org")
    home.advance(), exchange()
    dana.tap("Approve", dana.requests[0])
    assert exchange() == [] and dana.news == [
        "That button no longer works. Whatever still waits is sent afresh."
    ]


def test_an_acknowledgement_outlasts_a_fault(home, dana, exchange, monkeypatch):
    def down(*_):
        raise NtfyFault("No answer.")

    ask(home)
    exchange()
    dana.tap("Approve")
    with monkeypatch.context() as patch:
        patch.setattr(Ntfy, "publish", down)
        assert len(exchange()) == 1
    assert exchange() == exchange() == [] and ["It is done." in text for text in dana.news] == [True]


def test_every_request_can_be_answered_from_an_iphones_lock_screen(home, dana, exchange):
    steps = [ask(home, title) for title in ("Sleepover", "Party", "Picnic")]
    exchange()
    home.deny(steps[2].id, "Sam")
    home.approve(propose(home, "message.send", "Dana", to=["Priya"], body="Hi").id, "Sam")
    exchange(), exchange()
    assert any(shown.get("click", "").startswith("mailto:priya") for shown in dana.everything)
    for _ in range(2):
        dana.tap("Approve", working_on_lock_screen(dana))
        exchange(), exchange()
    assert [home._gate.steps.get(step.id).outcome for step in steps] == ["done", "done", "denied"]
    assert [shown["priority"] for shown in dana.requests] == [4, 4, 4, 2, 2]


def test_a_request_that_was_sent_again_keeps_its_first_buttons(home, dana, exchange):
    first, second = ask(home), ask(home, "Party")
    exchange()
    home.deny(second.id, "Sam")
    exchange()
    dana.tap("Approve", dana.requests[0])
    assert [step.id for step in exchange()] == [first.id] and len(dana.requests) == 3


def test_a_request_is_sent_again_if_its_tap_may_have_left_the_cache(home, clock, exchange, tmp_path, mail):
    with NtfyServer(tmp_path) as server:
        dana = server.connect(home, "Dana")
        ask(home)
        exchange()
        dana.tap("Approve")
        server.stop()
        for file in tmp_path.glob("ntfy-cache.db*"):
            file.unlink()
        server.start()
        clock.skip(hours=24)
        assert exchange() == []
        dana.tap("Approve")
        assert [step.outcome for step in exchange()] == ["done"]


@pytest.mark.parametrize(
    ("options", "said"),
    [({}, "cannot wake an iPhone"), ({"base_url": "http://127.0.0.1"}, "If a locked iPhone")],
)
def test_set_up_and_the_doctor_say_what_an_iphone_needs(home, clock, tmp_path, mail, options, said):
    with NtfyServer(tmp_path, **options) as server:
        words = ["connect", "phone", "--server", server.url, "--home", str(home.folder.root)]
        printed = " ".join(CliRunner().invoke(app, words, catch_exceptions=False).stdout.split())
        [finding] = [each for each in examine(home.folder.root) if each.part == "iPhones"]
    for text in (printed, finding.fix):
        assert said in text and f"base-url: {server.url}" in text and "upstream-base-url" in text
