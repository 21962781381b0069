"""The commands, as a script or a person would run them."""

import csv
import json
import os
import re
import sqlite3
import subprocess
import sys
from contextlib import closing
from pathlib import Path

import pytest
import typer.main
from typer.testing import CliRunner

from homebase import Home
from homebase.catalogue import CATALOGUE
from homebase.cli import app
from tests.helpers import add_event, changes, propose, state, write_rules

NOW = "2026-03-02T10:00:00-06:00"
STEP = {"id", "action", "args", "after", "judgment", "verdict", "approvers", "needs", "outcome"}
VET = "put the vet on the calendar thursday at 3"
ICS = "BEGIN:VCALENDAR\nVERSION:2.0\nBEGIN:VEVENT\nUID:a\nSUMMARY:Bake sale\n"
ICS += "DTSTART;VALUE=DATE:20260417\nEND:VEVENT\nEND:VCALENDAR\n"


def run(*words, status=0, typed=None):
    result = CliRunner().invoke(app, [str(word) for word in words], input=typed, catch_exceptions=False)
    assert result.exit_code == status, result.output
    return result


@pytest.fixture
def script(home):
    def call(*words, status=0, now=NOW):
        return json.loads(
            run(*words, "--home", home.folder.root, "--now", now, "--json", status=status).stdout
        )

    return call


def test_ask_approve_agenda_undo(script):
    [step] = script("ask", VET, "--as", "mia")["steps"]
    assert step.keys() >= STEP and (step["verdict"], step["outcome"], step["judgment"]) == (
        "ask",
        "waiting",
        None,
    )
    assert script("approvals") == [step]
    assert script("approve", step["id"], "--as", "Mia")["outcome"] == "waiting"
    assert script("approve", step["id"], "--as", "Dana")["outcome"] == "done"
    [event] = script("agenda", "--from", "2026-03-05", "--to", "2026-03-06")
    assert (event["title"], event["start"], event["end"]) == (
        "Vet",
        "2026-03-05T15:00:00-06:00",
        "2026-03-05T16:00:00-06:00",
    )
    assert script("agenda", "--from", "2026-03-04", "--to", "2026-03-05") == []
    assert script("undo", step["id"], "--as", "Sam")["outcome"] == "undone"
    assert (
        script("log", "--verify") == {"intact": True}
        and script("log", "--step", step["id"])[-1]["outcome"] == "undone"
    )


def test_a_conversation_carries_across_commands(script):
    asked = script("ask", "put the vet on the calendar", "--as", "Sam")
    assert (asked["steps"][0]["verdict"], asked["steps"][0]["outcome"]) == (None, "incomplete") and asked[
        "question"
    ]
    [step] = script("ask", "thursday at 3", "--as", "Sam", "--conversation", asked["conversation"])["steps"]
    assert script("deny", step["id"], "--as", "Dana")["outcome"] == "denied"


def test_a_batch_and_a_check_change_nothing(script, home, tmp_path):
    (tmp_path / "batch").write_bytes(
        f"\ufeffadd milk\r\n\r\n{VET} and tell Dana it's on the calendar\r\n".encode()
    )
    before = state(home)
    milk, blank, vet = script("ask", "--batch", tmp_path / "batch", "--as", "Sam", "--dry-run")
    assert milk["steps"][0]["outcome"] == "planned" and blank["steps"] == []
    assert [(step["verdict"], step["after"]) for step in vet["steps"]] == [
        ("ask", []),
        ("do", [vet["steps"][0]["id"]]),
    ]
    verdict = script("check", "message.send", "--as", "Mia", "--arg", "to=mom", "--arg", "to=Tom")
    assert (verdict["verdict"], verdict["approvers"], verdict["needs"]) == ("ask", ["Dana", "Sam"], "any")
    assert changes(before, home) == {} and script("log") == []


def test_check_quotes_the_rule(script, home):
    write_rules(home, "No purchases on Mondays.")
    assert "No purchases on Mondays." in script("check", "purchase.order", "--as", "Sam")["because"]
    assert script("rules", "--check")["rules"][0]["understood"]
    write_rules(home, "No purchases on Mondays.", "Keep things reasonable.", understood=False)
    assert [(r["line"], r["understood"]) for r in script("rules", "--check", status=2)["rules"]] == [
        (1, True),
        (2, False),
    ]


def test_importing_twice_adds_nothing_and_export_gives_it_back(script, tmp_path):
    (tmp_path / "in.ics").write_text(ICS)
    assert [script("calendar", "import", tmp_path / "in.ics") for _ in range(2)] == [
        {"imported": 1},
        {"imported": 0},
    ]
    script("calendar", "export", tmp_path / "out.ics")
    assert "SUMMARY:Bake sale" in (tmp_path / "out.ics").read_text()


@pytest.mark.parametrize(
    ("words", "named"),
    [
        (["ask", "hi", "--as", "Zed"], "Zed"),
        (["ask", "hi"], "--as"),
        (["ask", "hi", "--as", "Sam", "--model", "nonesuch"], "nonesuch"),
        (["ask", "--batch", "nowhere.txt", "--as", "Sam", "--dry-run"], "nowhere.txt"),
        (["approve", "99", "--as", "Sam"], "99"),
        (["agenda", "--from", "2026-02-30"], "2026-02-30"),
        (["check", "fly.away", "--as", "Sam"], "fly.away"),
        (["check", "purchase.order", "--as", "Sam", "--arg", "amount=-5"], "amount"),
        (["check", "calendar.add", "--as", "Sam", "--arg", "colour=red"], "colour"),
        (["calendar", "import", "nowhere.ics"], "nowhere.ics"),
        (["calendar", "import", __file__], "test_cli.py"),
    ],
)
def test_bad_input_is_named(script, words, named):
    assert named in script(*words, status=2)["error"]


def test_a_folder_with_no_home_points_to_init(tmp_path):
    assert "homebase init" in run("agenda", "--home", tmp_path / "none", status=2).stderr
    assert not (tmp_path / "none").exists()


def test_verify_fails_on_a_tampered_log(script, home):
    script("ask", "add milk", "--as", "Sam")
    with closing(sqlite3.connect(home.folder.database)) as db:
        db.executescript("DROP TRIGGER log_no_update; UPDATE log SET person = 'Mia'")
    assert script("log", "--verify", status=1)["intact"] is False


@pytest.mark.parametrize(
    "words", [["agenda"], ["log"], ["approvals"], ["ask", "what's on this week", "--as", "Sam"]]
)
def test_peoples_text_is_shown_as_text(home, words):
    add_event(home, "[/oops]\x1b[2J[red]x", "2026-03-03T10:00")
    propose(home, "calendar.add", "Sam", title="[/oops]\x1b[2J[red]x", start="2026-03-04T10:00")
    shown = run(*words, "--home", home.folder.root, "--now", NOW).stdout
    assert "[/oops][red]x" in shown and "\x1b" not in shown


def test_a_terminal_without_unicode_still_gets_the_words(home):
    command = [
        sys.executable,
        "-m",
        "homebase",
        "ask",
        "tell Mia hello",
        "--as",
        "Sam",
        "--home",
        home.folder.root,
    ]
    shown = subprocess.run(
        command, capture_output=True, env=os.environ | {"PYTHONIOENCODING": "ascii"}, check=True
    )
    assert b"Told Mia" in shown.stdout


def test_an_export_never_lands_on_the_home_or_on_another_file_unasked(script, home, tmp_path):
    (tmp_path / "mine.csv").write_text("mine")
    for target in ("household.yaml", "homebase.db", "files/new.ics", "policies/new.md"):
        script("calendar", "export", home.folder.root / target, "--force", status=2)
    script("log", "--export", tmp_path / "mine.csv", status=2)
    assert (tmp_path / "mine.csv").read_text() == "mine" and script("log", "--verify") == {"intact": True}
    script("log", "--export", tmp_path / "mine.csv", "--force")
    assert (tmp_path / "mine.csv").read_text().startswith("id,")


def test_pause_works_while_the_household_file_is_broken(script, home):
    good = home.folder.household_file.read_text()
    home.folder.household_file.write_text("oops: [")
    assert script("pause") == {"paused": True}
    home.folder.household_file.write_text(good)
    assert home.session().paused_by


def test_offramp_hands_over_an_event_that_it_cannot_read(script, home, tmp_path):
    (home.folder.calendar / "bad.ics").write_text(ICS.replace("20260417", "20260431"))
    assert "calendar-problems.md" in script("offramp", tmp_path / "out")["files"]
    assert "Bake sale" in (tmp_path / "out" / "calendar" / "bad.ics").read_text()


def test_a_real_home_takes_a_pin_and_keeps_its_own_clock(real_home):
    here = ("--home", real_home.folder.root)
    run("ask", "add milk", "--as", "Sam", *here, status=1)
    run("ask", "add milk", "--as", "Sam", "--pin-stdin", *here, typed="1111\n", status=1)
    run("ask", "add milk", "--as", "Mia", "--now", NOW, *here, status=2)
    run("ask", "add milk", "--as", "Mia", "--now", NOW, "--dry-run", *here)
    run("resume", *here, status=1)
    run("rules", "--sign", *here, status=1)
    assert state(real_home)["shopping"] == ["rice"]
    run("ask", "tell Tom the secret plan", "--as", "Sam", "--pin-stdin", *here, typed="2222\n")
    [waiting] = json.loads(run("approvals", "--json", *here).stdout)
    for words in (
        ["approvals"],
        ["log"],
        ["approve", waiting["id"], "--as", "Mia"],
        ["undo", waiting["id"], "--as", "Mia"],
    ):
        assert "ecret plan" not in run(*words, "--json", *here).stdout


def test_init_sets_up_a_family_by_asking(tmp_path):
    answers = [
        "Ana",
        "mom",
        "Bo",
        "dad, papa",
        "",
        "husband",
        "wife",
        "ana",
        "No",
        "",
        "",
        "Rex",
        "Gotham",
        "london",
        "",
        "1234",
        "5678",
    ]
    said = run("init", "--home", tmp_path / "ours", typed="\n".join(answers) + "\n")
    home = Home(tmp_path / "ours")
    assert (
        home.session().household.timezone,
        home.session().household.currency,
        home.session().household.children,
    ) == (
        "Europe/London",
        "GBP",
        ("No",),
    )
    assert home.ask("tell my husband hello", "Ana").steps[0].args["to"] == ["Bo"]
    assert not home.session().demo and home.session().rules.notice() is None
    code = re.search(r"Recovery code: (\S+)", said.stdout)[1]
    run("pin", "Bo", "--recover", "--home", tmp_path / "ours", typed=f"{code}\n0000\n")
    home.pins.verify("Bo", "0000")
    run("init", "--home", tmp_path / "ours", status=2)


def test_an_order_that_is_still_to_pay_is_listed_with_its_whole_link(home):
    propose(home, "purchase.order", "Dana", item="a very long name for a rather small birthday candle")
    [order] = home.session("Dana").look().orders()
    assert len(order.link) > 80 and order.link in run("orders", "--home", home.folder.root).stdout


def test_a_mistyped_currency_is_asked_for_again(tmp_path):
    answers = ["Ana", "", "", "", "", "Eastern", "euros", "€", "1234"]
    said = run("init", "--home", tmp_path / "ours", typed="\n".join(answers) + "\n")
    assert "America/New_York, where it is" in said.stderr
    assert Home(tmp_path / "ours").session().household.currency == "EUR"


def test_an_unfinished_init_writes_nothing(tmp_path):
    run("init", "--home", tmp_path / "ours", typed="Ana\nmom\n", status=1)
    assert not (tmp_path / "ours").exists()


def test_the_sample_family(tmp_path):
    run("init", "--demo", "--home", tmp_path / "sample")
    home = Home(tmp_path / "sample")
    assert (len(home.session().household.adults), len(home.session().household.children)) == (
        2,
        3,
    ) and home.session().rules.notice() is None
    assert len(json.loads(run("agenda", "--json", "--home", tmp_path / "sample").stdout)) >= 7
    assert "Nobody has signed" in run("rules", "--home", tmp_path / "sample").stdout
    for words in (
        ["ladder"],
        ["grants"],
        ["people"],
        ["orders"],
        ["memories"],
        ["observe", "--narrow"],
        ["rules", "--check"],
    ):
        assert run(*words, "--home", tmp_path / "sample").stdout.strip()
        json.loads(run(*words, "--json", "--home", tmp_path / "sample").stdout)


def test_offramp_hands_everything_over_and_turns_homebase_off(script, home, tmp_path):
    add_event(home, "Piano", "2026-03-04T16:00")
    write_rules(home, "No purchases on Mondays.")
    propose(home, "message.send", "Sam", to=["Mia"], body="=Hello")
    script("ask", VET, "--as", "Sam")
    script("offramp", tmp_path / "out", "--as", "Mia", status=1)
    assert [step["action"] for step in script("offramp", tmp_path / "out")["pending"]] == ["calendar.add"]
    out = {
        str(path.relative_to(tmp_path / "out")): path.read_text() for path in (tmp_path / "out").rglob("*.*")
    }
    for name, word in {
        "calendar.ics": "Piano",
        "shopping.csv": "rice",
        "tasks.csv": "Biscuit",
        "pending.md": "Vet",
        "policies/rules.md": "Mondays",
    }.items():
        assert word in out[name]
    assert {row["body"] for row in csv.DictReader(out["messages.csv"].splitlines())} == {"'=Hello"}
    assert json.loads(out["log.json"]) == script("log")
    assert script("ask", "add milk", "--as", "Sam")["steps"][0]["outcome"] == "refused"
    script("offramp", tmp_path / "out", status=2)
    script("resume")
    assert script("ask", "add milk", "--as", "Sam")["steps"][0]["outcome"] == "done"


def test_every_command_shows_its_help():
    for name, command in typer.main.get_command(app).commands.items():
        for words in ([name], *([name, one] for one in getattr(command, "commands", ()))):
            assert CliRunner().invoke(app, [*words, "--help"]).exit_code == 0, words


def test_the_reference_names_every_command_and_action():
    reference = (Path(__file__).parents[2] / "docs" / "reference.md").read_text()
    for name, command in typer.main.get_command(app).commands.items():
        rows = " ".join(line for line in reference.splitlines() if line.startswith(f"| `{name}"))
        assert rows and all(word in rows for word in getattr(command, "commands", ())), name
    for action in CATALOGUE.values():
        arguments = ", ".join(f"`{name}`" for name in action.args.model_fields)
        assert f"| `{action.name}` | {arguments} | {action.tier}" in reference and action.reason in reference
