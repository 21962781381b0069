"""The app as a child meets it, on a computer that the whole family shares."""

from tui_driver import running

from tests.helpers import propose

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
        home.approve(home.edit(chess.id, chess.args | {"title": "Chess club"}, "Dana").id, "Dana")
        await app.press("3")
        await app.tick()
        told = [str(said) for said in app.app.desk.belongings.transcript[4:]]
        assert len(told) == 2 and told[1].startswith("Dana said yes. Added “Chess club”")
        assert "Dana said yes." in app.text("#log")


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
        assert "Hello, Dana" in app.text() and app.app.desk is None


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
