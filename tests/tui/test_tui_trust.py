"""Being asked less: promotion, demotion, grants and widening."""

from tui_driver import running

from homebase.authority.ladder import Scope

TO_TOM = Scope("message.send", "Sam", "Tom")
TWO_THINGS = "Put piano on the calendar Friday at 4 and tell Tom we are coming"


def tier(home, scope):
    return next((rung.tier for rung in home.session("Dana").ladder.rungs() if rung.scope == scope), None)


def outcomes(home):
    return {entry.action: entry.outcome for entry in home.log.entries("Sam", kind="outcome")}


def outbox(home):
    return [message.to for message in home.session("Sam").look().messages() if message.state == "unsent"]


async def test_three_explicit_yeses_promote_and_one_key_demotes(home):
    async with running(home) as app:
        for count in (1, 2, 3):
            await app.say(f"Tell Tom we are {count + 10} minutes late")
            assert f"You may do this next time ({count} of 3)" in app.text()
            await app.press("t", "y")
        assert tier(home, TO_TOM) == "DO"
        await app.say("Tell Tom we are here")
        assert app.dialog is None
        assert len(outbox(home)) == 4

        await app.go("Ladder")
        await app.point_at("for Sam to Tom")
        await app.press("d")
        assert tier(home, TO_TOM) == "ASK"
        await app.press("r")
        assert tier(home, TO_TOM) is None


async def test_a_pinned_row_says_why_and_does_not_move(home):
    before = home.session("Dana").ladder.rungs()
    async with running(home) as app:
        await app.go("Ladder")
        await app.point_at("Spend money")
        assert "It is pinned, so nothing moves it." in app.text("Detail")
        await app.press("d", "r")
    assert home.session("Dana").ladder.rungs() == before


async def test_one_yes_seals_a_grant_for_several_steps(home):
    async with running(home) as app:
        await app.say(TWO_THINGS)
        for words in ("Can", "Cannot", "Limits", "Risk", "tom@example.org"):
            assert words in app.text("#frame")
        await app.press("y")
        assert app.dialog is None
        assert outcomes(home) == {"calendar.add": "done", "message.send": "done"}


async def test_the_steps_can_be_answered_one_by_one_instead(home):
    async with running(home) as app:
        await app.say(TWO_THINGS)
        await app.press("n", "y", "n")
        assert app.dialog is None
        assert outcomes(home) == {"calendar.add": "done", "message.send": "denied"}
        assert home.session("Sam").grants.offered() == []


async def test_a_goal_is_granted_from_approvals_widened_in_one_yes_and_revoked(home):
    home.ask("Handle the carpool messages this week", "Sam")
    async with running(home) as app:
        await app.go("Approvals")
        await app.press("enter", "y", "escape")
        await app.say("Tell Tom the carpool leaves early")
        assert "Widen the grant: add Tom as a recipient" in app.text("#offers")
        assert outbox(home) == []

        await app.press("ctrl+t")
        assert outbox(home) == [("Tom",)]

        await app.go("Ladder")
        await app.point_at("used 1 of")
        await app.press("n")
        assert home.session("Sam").grants.in_force()[0].effects[0].recipients == ["Tom"]
        await app.point_at("GRANT")
        await app.press("x")
        assert home.session("Sam").grants.in_force() == []
