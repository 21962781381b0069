"""The audit log and the database that holds it."""

import csv
import io
import sqlite3
import tracemalloc
from contextlib import closing

import pytest

from homebase import BadInput, Home
from homebase.services.audit import export
from homebase.storage.log import COLUMNS
from tests.helpers import propose


@pytest.fixture
def used(home):
    home.approve(home.ask("put the vet on the calendar thursday at 3", "Mia").steps[0].id, "Dana")
    return home


def tamper(home, statement):
    with closing(sqlite3.connect(home.folder.database)) as db:
        db.executescript(f"DROP TRIGGER log_no_update; DROP TRIGGER log_no_delete; {statement}")


def test_the_attempt_is_recorded_apart_from_the_verdict_and_the_outcome(used):
    entries = used.log.entries("Dana")
    assert [(entry.kind, entry.verdict, entry.outcome) for entry in entries] == [
        ("attempt", None, None),
        ("verdict", "ask", None),
        ("outcome", "ask", "waiting"),
        ("approval", "ask", None),
        ("verdict", "ask", None),
        ("outcome", "ask", "done"),
    ]
    last = entries[-1]
    assert (last.person, last.words, last.decided_by) == (
        "Mia",
        "put the vet on the calendar thursday at 3",
        "Dana",
    )
    assert "Approved by Dana" in last.because and used.session().log.first_break() is None


@pytest.mark.parametrize("statement", ["UPDATE log SET person = 'Sam'", "DELETE FROM log"])
def test_the_log_is_append_only(used, statement):
    with closing(sqlite3.connect(used.folder.database)) as db, pytest.raises(sqlite3.IntegrityError):
        db.execute(statement)


@pytest.mark.parametrize("column", [column for column in COLUMNS if column != "id"])
def test_changing_any_column_shows(used, column):
    tamper(used, f"UPDATE log SET {column} = 'x' WHERE id = 2")
    assert used.session().log.first_break() == "Entry 2 was changed after it was written."
    assert len(used.log.entries("Dana")) == 6


@pytest.mark.parametrize("which", ["id = 1", "id = 3", "id = 6", "1"])
def test_removing_entries_shows_even_after_more_are_written(used, which):
    tamper(used, f"DELETE FROM log WHERE {which}")
    assert "missing" in used.session().log.first_break()
    propose(used, "shopping.add", "Sam", item="milk")
    assert "missing" in used.session().log.first_break()


def test_filter_and_search(used):
    propose(used, "shopping.add", "Sam", item="Dana's 100% juice")
    assert {entry.person for entry in used.log.entries("Dana", action="shopping")} == {"Sam"}
    assert len(used.log.entries("Dana", search="dana's 100%")) == 3
    assert [entry.action for entry in used.log.entries("Dana", outcome="done", limit=1)] == ["shopping.add"]


@pytest.mark.parametrize("reader", ["Leo", None])
def test_others_words_are_hidden_from_a_child(home, reader):
    home.ask("tell Dana the present is in the shed", "Sam")
    entries = home.log.entries(reader)
    assert entries and "shed" not in export(entries, "json") and home.log.entries(reader, search="shed") == []


@pytest.mark.parametrize("words", ["=cmd()", "+1", "-1", "@SUM(A1)", " =1"])
def test_an_export_holds_no_formula(home, words):
    propose(home, "shopping.list", "Sam", words=words)
    rows = list(csv.DictReader(io.StringIO(export(home.log.entries("Dana"), "csv"))))
    assert {row["words"] for row in rows} == {f"'{words}"}


def test_a_database_from_a_newer_homebase_is_left_alone(used):
    tamper(used, "INSERT INTO _sqlite_migrations (migration_set, name) VALUES ('homebase', '999_future')")
    with pytest.raises(BadInput, match="newer"):
        Home(used.folder.root)


def test_a_damaged_database_is_named_and_left_alone(tmp_path, home):
    (tmp_path / "household.yaml").write_text(home.folder.household_file.read_text())
    (tmp_path / "homebase.db").write_text("not a database, but precious " * 20)
    with pytest.raises(BadInput, match=r"homebase\.db is damaged"):
        Home(tmp_path)
    assert "precious" in (tmp_path / "homebase.db").read_text()


NO_HEAD = "DELETE FROM meta WHERE key = 'log_head'"
WOUND_BACK = "UPDATE meta SET value = (SELECT '5 ' || hash FROM log WHERE id = 5) WHERE key = 'log_head'"
SWAP = "UPDATE log SET id = -id WHERE id IN (2, 4); UPDATE log SET id = 6 + id WHERE id < 0"


@pytest.mark.parametrize(
    ("statement", "problem"),
    [
        (SWAP, "Entry 2 is out of order: it now stands as entry 4."),
        ("DELETE FROM log WHERE id = 3", "Entry 3 is missing."),
        ("DELETE FROM log WHERE id > 4", "The entries from 5 to 6 are missing."),
        ("DELETE FROM log", "The entries from 1 to 6 are missing."),
        (f"DELETE FROM log WHERE id > 4; {NO_HEAD}", "entries after 4 may be missing"),
        ("UPDATE meta SET value = 'junk' WHERE key = 'log_head'", "entries after 6 may be missing"),
        (f"DELETE FROM log; {NO_HEAD}", "The entries for step 1 are missing."),
        (f"DELETE FROM log WHERE id = 6; {WOUND_BACK}", "The entries for step 1 are missing."),
        (WOUND_BACK, "Entry 6 was not written by Homebase."),
    ],
)
def test_the_break_is_named_and_later_entries_do_not_hide_it(used, statement, problem):
    tamper(used, statement)
    assert problem in used.session().log.first_break()
    assert propose(used, "shopping.add", "Sam", item="milk").outcome == "done"
    assert used.session().log.first_break()


def test_a_long_log_is_verified_in_little_memory_while_another_process_writes(home):
    store = home._gate.context.store
    with store.db.transaction():
        for _ in range(3000):
            store.log.append("note", home.session().now(), summary="word " * 400)
    with closing(sqlite3.connect(home.folder.database)) as writer:
        writer.execute("BEGIN IMMEDIATE")
        tracemalloc.start()
        problem, (_, peak) = home.session().log.first_break(), tracemalloc.get_traced_memory()
        tracemalloc.stop()
    assert problem is None and peak < 3_000_000  # the entries hold twice that
