"""Audit's row for each step, and the tier that the Ladder says is in force."""

from tui_driver import running

from homebase.authority.ladder import Scope
from tests.helpers import propose, write_rules


def rows(app, words):
    return [" ".join(row.line.plain.split()) for row in app.page.rows.rows if words in row.line.plain]


async def test_a_step_that_waited_and_was_answered_is_one_row(home):
    piano = propose(home, "calendar.add", "Mia", title="Piano", start="2026-03-06T16:00")
    home.approve(piano.id, "Dana")
    home.deny(propose(home, "message.send", "Mia", to=["Tom"], body="Hello").id, "Sam")
    propose(home, "message.send", "Leo", to=["Ruth"], body="Hi")
    async with running(home) as app:
        await app.go("Audit")
        assert rows(app, "Piano") == ["10am Mia done Add “Piano” on Fri 6 Mar, 4pm–5pm Dana said yes"]
        assert rows(app, "Tom") == ["10am Mia denied Send Tom “Hello” Sam said no"]

        await app.press("slash", *"waiting", "enter")
        assert rows(app, "waiting") == ["10am Leo waiting Send Ruth “Hi”"]
        await app.press("escape", "d")
        assert {row.split()[2] for row in rows(app, "Piano")} >= {"attempt", "waiting", "approval", "done"}


async def test_the_ladder_applies_the_house_rules_for_whoever_is_looking(home):
    write_rules(
        home,
        "Adults can add events without approval.",
        "The kids can't change the pantry.",
        "Sleepovers need a yes from both parents.",
        "The kids can't order anything without a parent's OK.",
    )
    async with running(home, size=(120, 40)) as app:
        await app.go("Ladder")
        assert rows(app, "Add events")[0].startswith("DO Add events ASK for Mia and Leo")
        assert rows(app, "pantry counts")[0].startswith("DO Change pantry counts NO for Mia and Leo")
        await app.point_at("Add events")
        assert "Sleepovers need" in app.text("Detail")
    async with running(home, "Leo") as app:
        await app.go("Ladder")
        assert rows(app, "pantry counts")[0].startswith("NO Change pantry counts House rule")
        assert rows(app, "Spend money")[0].startswith("SUGGEST")
        assert not rows(app, "for Dana")


def test_a_rule_outweighs_a_promotion_and_a_demotion_reaches_inside_the_household(home):
    for number in range(3):
        step = propose(home, "message.send", "Sam", to=["Tom"], body=f"Hello {number}")
        home.session("Sam").approve(step.id, trust=True)
    ladder = home.session("Sam").ladder

    def in_force(scope):
        return ladder.in_force([rung for rung in ladder.rungs() if rung.scope == scope])[0]

    assert in_force(Scope("message.send", "Sam", "Tom")).tier == "DO"
    write_rules(home, "Messages to Tom need Dana's approval.")
    assert in_force(Scope("message.send", "Sam", "Tom")).tier == "ASK"
    assert in_force(Scope("message.send")).at_home.tier == "DO"
    ladder.demote(Scope("message.send"))
    assert in_force(Scope("message.send")).at_home.tier == "SUGGEST"
