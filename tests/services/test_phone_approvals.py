"""Requests and taps against the real ntfy server."""

from concurrent.futures import ThreadPoolExecutor

import pytest

from homebase import Home
from tests.helpers import THURSDAY, edit_household, notices, propose, write_rules
from tests.servers.ntfy import buttons


@pytest.fixture
def dana(home, ntfy):
    return ntfy.connect(home, "Dana")


@pytest.fixture
def sam(home, ntfy):
    return ntfy.connect(home, "Sam")


def ask(home, title="Sleepover"):
    return propose(home, "calendar.add", "Mia", title=title, start="2026-03-05T15:00")


def test_exactly_those_whose_yes_is_wanted_are_asked_once(home, ntfy, dana, sam, exchange):
    mia = ntfy.connect(home, "Mia")
    write_rules(home, "Adding events needs Dana's approval.")
    ask(home)
    exchange(), exchange()
    [shown] = dana.requests
    assert shown["title"] == "Mia needs your yes" and list(buttons(shown)) == ["Approve", "Deny"]
    assert "Sleepover" in shown["message"] and "Thu 5 Mar, 3pm" in shown["message"]
    assert sam.requests == mia.requests == []


def test_a_tap_approves_once_and_is_logged_as_from_a_phone(home, dana, exchange):
    step = ask(home)
    exchange()
    dana.tap("Approve"), dana.tap("Approve"), dana.tap("Deny")
    assert [answered.outcome for answered in exchange()] == ["done"]
    dana.tap("Approve")
    assert exchange() == [] and len(home.agenda(THURSDAY)) == 1
    [entry] = home.log.entries("Dana", kind="approval", step=step.id)
    assert (entry.decided_by, entry.because) == ("Dana", "Dana said yes from a phone.")


def test_one_no_ends_it_and_a_later_yes_hears_so(home, dana, sam, exchange):
    step = ask(home)
    exchange()
    sam.tap("Deny")
    exchange()
    dana.tap("Approve")
    exchange()
    assert (home._gate.steps.get(step.id).because, home.agenda(THURSDAY)) == ("Sam said no from a phone.", [])
    assert "did not count" in dana.news[0]


def test_both_parents_each_answer_for_themselves(home, dana, sam, exchange):
    write_rules(home, "Adding events needs both parents' approval.")
    step = ask(home)
    exchange()
    dana.tap("Approve"), dana.tap("Approve")
    exchange(), exchange()
    assert (home._gate.steps.get(step.id).approvers, len(dana.requests), len(sam.requests)) == (["Sam"], 1, 1)
    sam.tap("Approve")
    assert [answered.outcome for answered in exchange()] == ["done"]


def test_a_tap_answers_only_its_own_request(home, dana, exchange):
    first, second = ask(home), ask(home, "Party")
    exchange()
    dana.tap("Approve", dana.requests[1])
    exchange()
    assert (home._gate.steps.get(first.id).outcome, home._gate.steps.get(second.id).outcome) == (
        "waiting",
        "done",
    )


def test_made_up_taps_do_nothing(home, ntfy, dana, exchange):
    step = ask(home)
    exchange()
    button, entries = buttons(dana.requests[0])["Approve"], home.log.entries("Dana")
    [stored, _] = home._gate.context.store.db.rows("SELECT hash FROM push_tokens")
    for text in (
        step.id,
        "approve",
        button["body"][:-1],
        button["body"].swapcase(),
        stored["hash"],
        b"\xff\x00",
    ):
        ntfy.http.post(button["url"], content=text)
    assert exchange() == [] and home.log.entries("Dana") == entries
    dana.tap("Approve")
    assert exchange()


def test_a_tap_waits_while_homebase_is_not_running(home, dana, clock, exchange):
    ask(home)
    exchange()
    dana.tap("Approve")
    clock.skip(hours=9)
    assert [step.outcome for step in Home(home.folder.root, clock=clock).session().phones.exchange()] == [
        "done"
    ]


def test_a_late_tap_does_nothing(home, dana, clock, exchange):
    step = ask(home)
    exchange()
    clock.skip(hours=48)
    dana.tap("Approve")
    assert (exchange(), home._gate.steps.get(step.id).outcome, home.agenda(THURSDAY)) == ([], "expired", [])


def test_a_late_no_does_not_stop_what_was_approved(home, dana, exchange):
    step = propose(home, "message.send", "Dana", to=["Priya"], body="Hi", at="2026-03-03T09:00")
    exchange()
    home.approve(step.id, "Sam")
    dana.tap("Deny")
    assert (exchange(), home._gate.steps.get(step.id).outcome) == ([], "scheduled")
    assert "“Deny” did not count" in notices(home, "Dana")[0]


def test_a_yes_to_something_that_has_changed_asks_again(home, dana, mail, exchange):
    propose(home, "message.send", "Sam", to=["Priya"], body="Hi")
    exchange()
    mail.connect(home)
    dana.tap("Approve")
    assert (exchange(), mail.arrived) == ([], [])
    assert "by email" in dana.requests[1]["message"]
    dana.tap("Approve")
    assert exchange() and len(mail.arrived) == 1


def test_an_edited_request_is_not_approved_by_the_old_button(home, dana, exchange):
    step = ask(home)
    exchange()
    home.session("Mia").edit(step.id, step.args | {"title": "Rave"})
    dana.tap("Approve")
    assert (exchange(), home.agenda(THURSDAY)) == ([], [])


@pytest.mark.parametrize("body", ["word " * 300, "🎂" * 400, "<>&" * 100])
def test_what_does_not_fit_cannot_be_approved_from_a_phone(home, dana, exchange, body):
    propose(home, "message.send", "Sam", to=["Priya"], body=body)
    exchange()
    [shown] = dana.requests
    assert list(buttons(shown)) == ["Deny"] and "too long" in shown["message"]


def test_what_fits_is_shown_in_full(home, dana, exchange):
    body = "Line one\nC:\\new {{.x}} **é** " + "word " * 120 + "end"
    propose(home, "message.send", "Sam", to=["Priya"], body=body)
    exchange()
    assert body in dana.requests[0]["message"] and "Approve" in buttons(dana.requests[0])


def test_changing_a_person_voids_their_buttons(home, dana, exchange):
    ask(home)
    exchange()
    dana.tap("Approve")
    edit_household(home, "d@example.org", "dana@example.org")
    assert exchange() == [] and len(dana.requests) == 2
    dana.tap("Approve")
    assert exchange()


def test_a_namesake_does_not_inherit_a_phone(unlocked_home, ntfy, clock):
    sam = ntfy.connect(unlocked_home, "Sam")
    ntfy.connect(unlocked_home, "Dana")
    step = ask(unlocked_home)
    unlocked_home.session().phones.exchange()
    unlocked_home.session("Dana").people.remove("Sam")
    unlocked_home.session("Dana").people.save({"name": "Sam", "role": "adult"})
    sam.tap("Approve")
    clock.skip(minutes=1)
    unlocked_home.session().phones.exchange()
    assert (unlocked_home._gate.steps.get(step.id).outcome, len(sam.requests)) == ("waiting", 1)


def test_connecting_again_cuts_off_a_lost_phone(home, ntfy, dana, exchange):
    ask(home)
    exchange()
    new = ntfy.connect(home, "Dana")
    dana.tap("Approve")
    assert exchange() == [] and (len(dana.requests), len(new.requests)) == (1, 1)


def test_messages_and_notices_are_pushed_once_to_their_owner(home, ntfy, dana, exchange):
    propose(home, "message.send", "Dana", to=["Mia"], body="From before her phone")
    mia = ntfy.connect(home, "Mia")
    told = propose(home, "message.send", "Dana", to=["Mia"], body="Dinner")
    home.approve(propose(home, "message.send", "Mia", to=["Priya"], body="Hi").id, "Sam")
    propose(home, "message.send", "Dana", to=["Mia"], body="long " * 2000)
    exchange(), exchange()
    dinner, notice, long = mia.news
    assert dinner == "Dinner" and notice.startswith("Sam said yes.")
    assert long.endswith("(the rest is in Homebase)")
    assert buttons(mia.everything[2])["Open"]["url"].startswith("mailto:priya") and dana.news == []
    assert "already reached a phone" in home.undo(told.id, "Dana").because


def test_quiet_hours_delay_only_homebases_own_notifications(home, dana, clock, exchange):
    clock.set("2026-03-02T23:00")
    ask(home)
    home.deny(propose(home, "message.send", "Dana", to=["Tom"], body="Hi").id, "Sam")
    propose(home, "message.send", "Mia", to=["Dana"], body="Pick me up")
    exchange()
    assert (dana.requests, dana.news) == ([], ["Pick me up"])
    clock.set("2026-03-03T08:00")
    exchange()
    assert len(dana.requests) == 1 and dana.news[1].startswith("Sam said no.")
    clock.set("2026-03-03T23:00")
    dana.tap("Approve")
    assert exchange()


def test_a_pause_stops_notifications_and_taps(home, dana, exchange):
    step = ask(home)
    exchange()
    ask(home, "Party")
    home.session("Leo").pausing.pause()
    dana.tap("Approve")
    assert (exchange(), len(dana.requests), home._gate.steps.get(step.id).outcome) == ([], 1, "waiting")
    assert [text.split(" on ")[0] for text in dana.news] == ["Leo paused Homebase"]
    home.session("Sam").pausing.resume()
    assert exchange() and len(dana.requests) == 2


def test_several_homes_on_one_folder_ask_and_answer_once(home, dana, clock):
    def together():
        with ThreadPoolExecutor(4) as pool:
            return [
                step
                for steps in pool.map(lambda one: one.session().phones.exchange(), homes)
                for step in steps
            ]

    homes = [Home(home.folder.root, clock=clock) for _ in range(4)]
    ask(home)
    together()
    dana.tap("Approve")
    clock.skip(minutes=1)
    assert (len(together()), len(dana.requests), len(home.agenda(THURSDAY))) == (1, 1, 1)


def test_no_topic_token_or_key_is_kept_in_the_home(home, dana, vault, exchange, caplog):
    caplog.set_level("INFO")
    ask(home)
    exchange(), exchange()
    logged, button = caplog.text, buttons(dana.requests[0])["Approve"]
    files = b"".join(path.read_bytes() for path in home.folder.root.rglob("*") if path.is_file())
    for secret in (dana.topic, button["body"], button["url"].rpartition("/")[2], *vault.values()):
        assert secret.encode() not in files and secret not in logged
