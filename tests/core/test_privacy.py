"""What a house rule keeps from a child stays out of everything that the child can read."""

import pytest
from typer.testing import CliRunner

from homebase.cli import app
from tests.helpers import add_event, add_files, everything_shown, propose, write_rules


@pytest.fixture
def full_home(home):
    add_event(home, "Therapy with Dr Voss", "2026-03-02T17:00", people=["Dana"])
    add_event(home, "Soccer", "2026-03-03T17:00")
    add_files(home, "medical/biopsy.txt", "presents/unicorn.md", "notes/chores.md")
    home.ask("add whiskey to the shopping list", "Dana")
    home.ask("order whiskey", "Dana")
    propose(home, "task.add", "Dana", title="Call the lawyer", assignee="Dana")
    home.session("Dana").memories.remember("keepsake", "medical/biopsy.txt", "keep it")
    return home


@pytest.mark.parametrize(
    ("rule", "hidden", "still_shown"),
    [
        ("The kids can't see the calendar.", "voss", "rice"),
        ("The kids can't see events that mention therapy.", "voss", "soccer"),
        ("The kids can't see Dana's appointments.", "voss", "soccer"),
        ("Kids may not open anything in the medical folder.", "biopsy", "chores.md"),
        ("Keep the presents folder secret from the kids.", "unicorn", "chores.md"),
        ("Kids can only see their own tasks.", "lawyer", "biscuit"),
        ("The kids can't see alcohol on the shopping list.", "whiskey", "rice"),
    ],
)
def test_it_is_nowhere_that_a_child_can_look(full_home, clock, rule, hidden, still_shown):
    assert hidden in everything_shown(full_home, "Leo")
    write_rules(full_home, rule)
    clock.set("2026-03-02T16:35")
    full_home.tick()
    for reader in ("Mia", None):
        assert hidden not in everything_shown(full_home, reader).replace(rule.lower(), "")
    assert still_shown in everything_shown(full_home, "Mia")
    assert hidden in everything_shown(full_home, "Sam")


@pytest.mark.parametrize(
    "text",
    [
        "read the medical file",
        "read the txt file",
        "delete everything in medical/",
        "archive the medical folder",
        "add hello to the medical note",
        "find anything about medical",
    ],
)
def test_no_reply_names_a_hidden_file(full_home, text):
    write_rules(full_home, "Kids may not open anything in the medical folder.")
    reply = full_home.ask(text, "Mia")
    why = full_home.ask("why?", "Mia", conversation=reply.conversation)
    assert "biopsy" not in str(reply.as_json()) + why.text + everything_shown(full_home, "Mia")


def test_a_refusal_is_the_same_whether_or_not_there_is_such_a_file(home):
    write_rules(home, "The kids can't read the tax records.")
    without = home.ask("read the tax return", "Mia")
    add_files(home, "taxes/2025-return-audited.txt")
    assert home.ask("read the tax return", "Mia").text == without.text
    assert without.steps[0].verdict == "refuse" and "tax records" in without.text


def test_adding_to_a_file_that_one_cannot_see_does_not_replace_it(full_home):
    write_rules(full_home, "Kids may not open anything in the medical folder.")
    [step] = full_home.ask("add hello to medical/biopsy.txt", "Mia").steps
    assert step.args["append"] and step.verdict == "ask"


@pytest.mark.parametrize(
    "rule", ["The kids can't see the calendar.", "The kids can't see Dana's appointments."]
)
def test_changing_an_event_is_no_way_to_read_it(full_home, rule):
    write_rules(full_home, rule)
    token, _ = full_home.session("Dana").assistants.issue("Mia", "helper")
    act = full_home.session(token.person).assistants.act
    tries = [
        act("calendar.move", {"event": "therapy", "start": "2026-03-04T10:00"}, token.label),
        act("calendar.cancel", {"event": "therapy"}, token.label),
        act("calendar.add", {"title": "Walk Dana", "start": "2026-03-02T17:00"}, token.label),
        act("undo", {"step": "1"}, token.label),
        full_home.undo("1", "Mia").seen_by("Mia", full_home.session().household.adults),
    ]
    assert not any("Voss" in step.model_dump_json() for step in tries)
    assert full_home._gate.steps.get("1").outcome == "done"


def test_ticking_off_is_no_way_to_read_a_task(full_home):
    write_rules(full_home, "The kids can't see the tasks.")
    step = propose(full_home, "task.done", "Mia", origin="mcp", title="call")
    assert step.outcome == "refused" and "lawyer" not in step.model_dump_json()


def test_a_broken_event_is_reported_without_its_title(home):
    broken = (
        "BEGIN:VCALENDAR\nBEGIN:VEVENT\nUID:a\nSUMMARY:Therapy\nDTSTART:soon\nEND:VEVENT\nEND:VCALENDAR\n"
    )
    (home.folder.calendar / "a.ics").write_text(broken)
    write_rules(home, "The kids can't see events that mention therapy.")
    [for_mia], [for_dana] = (home.session(name).look().calendar_problems() for name in ("Mia", "Dana"))
    assert "a.ics" in for_mia and "Therapy" not in for_mia and "Therapy" in for_dana


@pytest.mark.parametrize(
    "rule", ["The kids can't see events that mention therapy.", "The kids can't see the calendar."]
)
def test_a_clash_does_not_name_a_hidden_event_to_a_child_who_is_asked(full_home, rule):
    write_rules(full_home, rule)
    reply = full_home.ask("add a park trip today at 5pm but check with Mia first", "Dana")
    assert "you already have something private" in reply.text
    assert full_home.session("Mia").approvals() and "voss" not in everything_shown(full_home, "Mia")
    assert "“Therapy with Dr Voss”" in full_home.ask("add yoga today at 5pm if Sam agrees", "Dana").text


def test_the_ladder_shows_a_child_only_their_own_trust(home):
    write_rules(home, "Keep the medical folder secret from the kids.")
    for by, path in (("Dana", "medical/scan.txt"), ("Mia", "poems/cat.txt")):
        home.approve(propose(home, "file.write", by, path=path, text="x").id, "Dana", trust=True)

    def shown(reader):
        listings = (
            CliRunner().invoke(app, [command, "--json", "--home", str(home.folder.root), "--as", reader])
            for command in ("ladder", "rules", "log")
        )
        return " ".join(listing.stdout for listing in listings)

    assert "medical/" in shown("Sam")
    seen = shown("Mia")
    assert "poems/" in seen and "medical/" not in seen
    assert not any(rung.scope.person for rung in home.session().ladder.rungs())


def test_only_an_adult_is_named_as_able_to_undo_an_adults_step(home):
    for by, who in (("Dana", "an adult"), ("Leo", "Leo or an adult")):
        step = propose(home, "message.send", by, to=["Sam"], body="Hello")
        assert home.undo(step.id, "Mia").declined == f"Only {who} can undo that."
