"""A full disk, a read-only folder and a damaged database: a clear message, and nothing done unlogged."""

import json
import os
import sqlite3
import threading
from contextlib import closing, suppress

import pytest
from typer.testing import CliRunner

from homebase import Home, HomebaseError, StorageError
from homebase.cli import app
from homebase.common.disk.writing import write_atomically
from homebase.daemon.serve import Daemon
from homebase.mcp_server import _call
from homebase.services.routines.tick import logger
from homebase.storage import database as database_module
from homebase.storage import write_lock
from tests.hardship import database, fill_up, no_file_over, obey_permissions, run, spoil_table
from tests.helpers import changes, propose, state

NOVEL = "and then " * 1000  # it needs pages of its own


def invoke(home, *words):
    result = CliRunner().invoke(app, [*words, "--home", str(home.folder.root)], catch_exceptions=False)
    return result.exit_code, " ".join(result.stderr.split())


@pytest.mark.parametrize("room", [0, 40_000], ids=["on opening", "on writing"])
def test_a_full_disk_is_named_and_the_approved_step_does_not_run(home, room):
    step = propose(home, "file.write", "Dana", path="note.md", text=NOVEL * 2)
    before = state(home)
    database(home).close()
    words = "approve", step.id, "--as", "Dana", "--now", "2026-03-02T10:05", "--json"
    done = run(home, *words, under=no_file_over(room))
    assert done.returncode == 1 and "the disk is full" in json.loads(done.stdout)["error"]
    assert "Traceback" not in done.stderr and changes(before, home) == {}
    assert home.approve(step.id, "Dana").outcome == "done" and home.session().log.first_break() is None


def test_what_cannot_be_logged_does_not_run(home):
    before, entries = state(home), len(home.log.entries("Dana"))
    fill_up(home)
    with pytest.raises(StorageError, match=r"the disk is full\. Free some space"):
        home.session("Dana").by_hand("file.write", {"path": "note.md", "text": NOVEL})
    database(home).close()  # there is room again
    home.advance()
    assert changes(before, home) == {} and len(home.log.entries("Dana")) == entries


def test_a_program_needs_to_catch_only_homebase_error(home):
    home.folder.policies.rmdir()
    home.folder.policies.touch()
    with pytest.raises(HomebaseError, match=r"I can't use .*policies"):
        home.session("Dana").rules.save("- No purchases on Fridays.")
    fill_up(home)
    with pytest.raises(HomebaseError, match="the disk is full"):
        home.session("Dana").by_hand("file.write", {"path": "note.md", "text": NOVEL})


def test_a_failure_that_is_caught_still_ends_its_transaction(home):
    db, note = database(home), home.folder.files / "note.md"
    fill_up(home)
    with pytest.raises(StorageError, match="the disk is full"), db.transaction():
        write_atomically(note, "never logged")
        with suppress(HomebaseError), db.transaction():
            db.set("large", NOVEL)
        with suppress(HomebaseError):
            db.set("small", "fits")
    assert not note.exists() and db.get("small") is None
    db.set("small", "fits")


@pytest.fixture
def impatient(home, monkeypatch):
    monkeypatch.setattr(database_module, "TRY_SECONDS", 0.001)
    monkeypatch.setattr(write_lock, "_TRIES_FOR_OTHERS", 2)
    database(home).close()
    return home


def test_another_programs_hold_is_named(impatient):
    with closing(sqlite3.connect(impatient.folder.database)) as browser:
        browser.execute("BEGIN IMMEDIATE")
        with pytest.raises(StorageError, match="another program has held it"):
            impatient.heartbeat()


def test_a_long_change_of_homebases_own_is_waited_out(impatient, monkeypatch):
    began, outlasted, answers = threading.Event(), threading.Event(), []
    other, asking = Home(impatient.folder.root), write_lock.WriteLock._is_homebase_writing

    def change_at_length():
        with database(other).transaction():
            began.set()
            outlasted.wait()

    def ask(self):
        answers.append(asking(self))
        if len(answers) == 10:
            outlasted.set()
            writer.join()
        return answers[-1]

    monkeypatch.setattr(write_lock.WriteLock, "_is_homebase_writing", ask)
    (writer := threading.Thread(target=change_at_length)).start()
    began.wait()
    try:
        assert propose(impatient, "shopping.add", "Dana", item="milk").outcome == "done"
    finally:
        outlasted.set()
    assert answers == [True] * 10


@pytest.mark.parametrize("parts", [["."], ["homebase.db"], [".locks", ".locks/migrate"]], ids=str)
def test_a_read_only_home_is_named(home, parts):
    before = state(home)
    database(home).close()
    for part in parts:
        (home.folder.root / part).chmod(0o500)
    done = run(home, "ask", "add milk to the list", "--as", "Dana", under=obey_permissions)
    for path in (home.folder.root, *home.folder.root.rglob("*")):
        path.chmod(0o700)
    assert done.returncode == 1 and "read-only" in done.stderr and str(home.folder.root) in done.stderr
    assert "Traceback" not in done.stderr and changes(before, home) == {}


def overwrite(home, start, content):
    with home.folder.database.open("r+b") as file:
        file.seek(start)
        file.write(content)


def garble(home, text):
    overwrite(home, home.folder.database.read_bytes().index(text), b"\xff\xfe")


@pytest.mark.parametrize(
    "spoil",
    [
        pytest.param(lambda home: overwrite(home, 0, bytes(100)), id="header"),
        pytest.param(lambda home: garble(home, b"CREATE TABLE pins"), id="schema"),
        pytest.param(lambda home: garble(home, b"true"), id="text"),
        pytest.param(lambda home: spoil_table(home, "meta"), id="a page that opening reads"),
        pytest.param(lambda home: spoil_table(home, "shopping"), id="a page that only the step reads"),
        pytest.param(lambda home: spoil_table(home, "log"), id="the log"),
        pytest.param(lambda home: os.truncate(home.folder.database, 30_000), id="cut short"),
        pytest.param(lambda home: os.truncate(home.folder.database, 0), id="emptied"),
    ],
)
def test_damage_is_named_with_the_way_back(home, spoil, tmp_path):
    backup = home.session("Dana").backups.make(tmp_path / "saved.zip").file
    database(home).close()
    spoil(home)
    status, said = invoke(home, "ask", "add milk to the shopping list", "--as", "Dana")
    assert status in (1, 2) and "homebase.db is damaged" in said and "homebase restore" in said
    assert invoke(home, "doctor")[0] == 1
    assert invoke(home, "restore", str(backup)) == (0, "")
    assert state(Home(home.folder.root))["shopping"] == ["rice"]


def test_damage_that_sqlite_passes_on_as_nonsense_is_named_too(home):
    database(home).execute("UPDATE tasks SET due = '2031-03-02'")
    database(home).close()
    overwrite(home, 0, home.folder.database.read_bytes().replace(b"2031-03-02", b"junk-03-02"))
    spoil_table(home, "tokens")  # what shows the cause, though the command never reads it
    status, said = invoke(home, "ask", "show the tasks", "--as", "Dana")
    assert status == 1 and "homebase.db is damaged" in said
    with pytest.raises(StorageError, match="is damaged"):
        home.tick()


def test_a_set_up_that_was_cut_off_is_not_taken_for_damage(home):
    database(home).close()
    os.truncate(home.folder.database, 0)
    (home.folder.locks / "setting-up").touch()
    assert state(Home(home.folder.root))["shopping"] == ["rice"]


def test_the_daemon_says_so_without_a_traceback(home, caplog, monkeypatch):
    monkeypatch.setattr(logger, "propagate", True)
    spoil_table(home, "routines")
    assert not Daemon(home).once()
    [said] = [record for record in caplog.records if "routines job" in record.message]
    assert "is damaged" in said.message and "homebase restore" in said.message and not said.exc_info


def test_an_assistant_is_told_why(home):
    fill_up(home)
    result = _call(
        home, lambda: (home.session("Dana"), "test"), "file_write", {"path": "note.md", "text": NOVEL}
    )
    assert result.is_error and "the disk is full" in result.content[0].text
