"""The app as a child meets it, on a computer that the whole family shares."""

from tui_driver import running

from homebase.household.folder import HomeFolder
from homebase.services.backups.restore import restore
from tests.conftest import HOUSEHOLD
from tests.helpers import plan, propose, state

PIANO = "Put piano on the calendar Friday at 4"


async def test_the_answer_comes_to_the_conversation_once(home):
    async with running(home, "Mia") as app:
        await app.say(PIANO)
        await app.say("Put chess on the calendar Friday at 6pm")
        piano, chess = home.approvals()
        home.deny(piano.id, "Sam")
        await app.tick()
        assert app.text("#log").endswith("Sam said no.")

        await app.press("ctrl+o")
        home.approve(home.session("Dana").edit(chess.id, chess.args | {"title": "Chess club"}).id, "Dana")
        await app.press("3")
        await app.tick()
        told = [str(said) for said in app.app.main_screen.state.transcript[4:]]
        assert len(told) == 2 and told[1].startswith("Dana said yes. Added “Chess club”")
        assert "Dana said yes." in app.text("#log")


async def test_undo_takes_back_the_answer_that_was_shown_last(home):
    async with running(home, "Sam") as app:
        await app.say("add milk")
        await app.say(f"{PIANO} if Dana agrees")
        home.approve(home.approvals()[0].id, "Dana")
        await app.tick()
        assert "Dana said yes. Added “Piano”" in app.text("#log")
        await app.press("ctrl+z")
        assert state(home)["calendar"] == [] and "milk" in state(home)["shopping"]


async def test_what_waits_next_is_answered_in_the_conversation_too(home):
    async with running(home, "Mia") as app:
        await app.say(f"{PIANO} and tell Tom it's booked")
        home.approve(home.approvals()[0].id, "Dana")
        await app.tick()
        [message] = home.approvals()
        home.deny(message.id, "Sam")
        await app.tick()
        assert app.text("#log").endswith("Sam said no.")


async def test_an_answer_leaves_out_what_someone_else_hung_on_the_same_request(home):
    async with running(home, "Mia") as app:
        await app.say(PIANO)
        [piano] = home.approvals()
        task = {"action": "task.add", "args": {"title": "Buy a piano"}, "after": [0]}
        plan(home, "Sam", {"action": piano.action, "args": piano.args}, task)
        home.approve(piano.id, "Dana")
        await app.tick()
        assert ("Buy a piano", None) in state(home)["tasks"]
        assert str(app.app.main_screen.state.transcript[-1]).startswith("Dana said yes. Added “Piano”")


async def test_a_request_that_a_restore_took_away_does_not_jam_the_screen(home, tmp_path, clock):
    backup = home.session("Dana").backups.make(tmp_path).file
    async with running(home, "Mia") as app:
        await app.say(PIANO)
        restore(HomeFolder(home.folder.root), backup, "Dana", str, clock)
        await app.tick()
        assert "There is no step" not in app.text() and not app.app.main_screen.state.unanswered


async def test_a_no_is_passed_on_when_its_givers_name_begins_with_the_askers(make_home):
    home = make_home(HOUSEHOLD.replace("{name: Leo, role: child}", "{name: Mia Rose, role: adult}"))
    async with running(home, "Mia") as app:
        await app.say(PIANO)
        home.deny(home.approvals()[0].id, "Mia Rose")
        await app.tick()
        assert app.text("#log").endswith("Mia Rose said no.")


async def test_calling_it_off_oneself_is_no_answer(home):
    async with running(home, "Mia") as app:
        await app.say(PIANO)
        await app.say("never mind")
        await app.tick()
        assert "called it off" in app.text("#log") and "withdrew" not in app.text("#log")


async def test_looking_at_ones_own_request_neither_approves_nor_withdraws_it(home):
    async with running(home, "Mia") as app:
        await app.say(PIANO)
        await app.go("Approvals")
        await app.press("enter")
        assert "Withdraw" in app.text("#buttons") and "Approve" not in app.text("#buttons")
        await app.press("enter")
        assert app.dialog is None and len(home.approvals()) == 1


async def test_a_child_who_is_asked_does_not_read_the_rest_of_the_sentence(home):
    home.ask(f"{PIANO} if Mia agrees, and remind me to call the lawyer", "Dana")
    async with running(home, "Mia") as app:
        await app.go("Approvals")
        await app.press("enter")
        assert "May I?" in app.text() and "lawyer" not in app.text()


async def test_a_parent_who_forgot_to_switch_leaves_no_secret_behind(real_home):
    async with running(real_home, "Mia") as app:
        assert "╭─ Mia ─" in app.text()
        await app.say("add milk")
        await app.say("order a telescope for Mia's birthday, keep it secret")
        assert "If you aren't Mia" in app.text("#log") and "telescope" not in app.text()
        await app.press("up")
        assert app.page.prompt.value == "add milk"
        await app.press("ctrl+t")
        assert "Hello, Dana" in app.text() and app.app.main_screen is None


async def test_nor_does_one_who_says_only_who_they_are_not(home):
    async with running(home, "Mia") as app:
        await app.say("I'm not Mia, order her a telescope")
        assert "Switch to your own name" in app.text("#log") and "telescope" not in app.text()


async def test_a_child_is_not_offered_to_mark_an_order_as_placed(home):
    async with running(home, "Mia") as app:
        await app.say("order a skateboard")
        assert "Will you ask Dana or Sam?" in app.text("#log") and "I have ordered" not in app.text()


async def test_the_log_says_what_kind_of_thing_others_did(home):
    propose(home, "task.add", "Dana", title="Call the lawyer")
    async with running(home, "Mia") as app:
        await app.go("Audit")
        assert "Add tasks (private)" in app.text() and "In the words" not in app.text()


async def test_an_approver_sees_from_whom_it_is_secret(home):
    home.ask(f"{PIANO}, keep it secret", "Dana")
    async with running(home, "Sam") as app:
        await app.go("Approvals")
        await app.press("enter")
        assert "Secret from Mia and Leo" in app.text()


async def test_an_approver_is_not_told_of_a_secret_that_follows_from_their_yes(home):
    event = {"action": "calendar.add", "args": {"title": "Dinner", "start": "2026-03-06T19:00"}}
    secret = home._gate.secrets.start(["Sam"], "Dana")
    plan(
        home, "Dana", event, {"action": "task.add", "args": {"title": "Ring"}, "after": [0], "secret": secret}
    )
    async with running(home, "Sam") as app:
        await app.go("Approvals")
        await app.press("enter", "y")
        assert "Added “Dinner”" in app.text("#strip") and "private" not in app.text()


async def test_of_other_peoples_approvals_a_child_sees_only_the_kind(home):
    home.ask(PIANO, "Sam")
    async with running(home, "Mia") as app:
        await app.click_on("Approvals")
        assert "(private)" in app.text() and "piano" not in app.text().lower()
        await app.press("enter")
        assert app.dialog and "piano" not in app.text().lower()
        assert not app.app.screen.query("#approve, #deny, #edit")
