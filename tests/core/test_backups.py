"""Backing up and restoring: nothing lost, nothing doubled, and nobody but an adult."""

import errno
import hashlib
import itertools
import json
import os
import shutil
import sqlite3
import threading
import zipfile
from contextlib import closing
from datetime import timedelta
from pathlib import Path

import pytest
from typer.testing import CliRunner

from homebase import BadInput, Home, HomebaseError, NotAllowed
from homebase.cli import app
from homebase.household.folder import HomeFolder
from homebase.services.backups import swap_in as swapping
from homebase.services.backups.restore import restore
from homebase.storage.backup import create as packing
from homebase.storage.backup.archive import MANIFEST
from tests.helpers import add_event, add_files, edit_household, propose, state, write_rules


def put_back(home, file, clock=None, by="Dana", pin="1111"):
    return restore(HomeFolder(home.folder.root), file, by, lambda name: pin, clock)


def saved(home, tmp_path, name="saved.zip"):
    return home.session("Dana").backups.make(tmp_path / name).file


def ruin(home):
    home._gate.context.store.db.close()
    home.folder.database.write_text("not a database, but precious " * 20)


def rewritten(file, changed, **manifest):
    """The same backup with other contents, and a manifest that agrees with them."""
    with zipfile.ZipFile(file) as old:
        files = {name: old.read(name) for name in old.namelist()} | changed
    listing = json.loads(files.pop(MANIFEST)) | manifest
    for name, data in changed.items():
        listing["files"][name] = {"sha256": hashlib.sha256(data).hexdigest(), "modified": 0}
    with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED, compresslevel=4) as new:
        for name, data in (files | {MANIFEST: json.dumps(listing)}).items():
            new.writestr(name, data)


def from_the_future(file):
    with zipfile.ZipFile(file) as old:
        path = old.extract("homebase.db", file.parent)
    with closing(sqlite3.connect(path)) as db, db:
        db.execute("INSERT INTO _sqlite_migrations (migration_set, name) VALUES ('homebase', '999_next')")
    rewritten(file, {"homebase.db": (file.parent / "homebase.db").read_bytes()})


def test_the_whole_home_comes_back_and_what_it_replaced_is_kept(home, clock, tmp_path):
    add_event(home, "Vet", "2026-03-05T15:00:00-06:00")
    add_files(home, "photos/été.txt")
    write_rules(home, "Only adults can message Tom.")
    os.utime(home.folder.files / "photos/été.txt", (1000, 1000))
    (home.folder.root / "evals").mkdir()
    (home.folder.root / "evals/mine.jsonl").write_text("{}\n")
    before, file = state(home), saved(home, tmp_path)
    add_event(home, "Later", "2026-03-06T15:00:00-06:00")
    add_files(home, "later.txt")
    write_rules(home, "Only adults can message Ruth.")
    last = propose(home, "shopping.add", "Sam", item="milk")
    later = state(home)

    done = put_back(home, file, clock)
    assert state(home) == before  # as seen by a process that stayed open
    assert home.check("message.send", "Mia", {"to": ["Tom"]}).verdict == "refuse"
    assert (home.folder.files / "photos/été.txt").stat().st_mtime == 1000
    assert (home.folder.root / "evals/mine.jsonl").exists()
    assert [entry.kind for entry in home.log.entries("Dana")][-2:] == ["backup", "restore"]
    assert home.session().log.first_break() is None and not home.session().paused_by
    assert int(propose(home, "shopping.add", "Sam", item="tea").id) > int(last.id)
    kept = Home(done.kept, clock=clock)
    assert state(kept) == later and kept.session().paused_by


@pytest.mark.parametrize("mishap", [lambda home: None, ruin, lambda home: shutil.rmtree(home.folder.root)])
def test_nothing_happens_twice(home, clock, tmp_path, mishap):
    [routine] = home.ask("every Monday at 11am tell Sam to put the bins out", "Dana").steps
    home.approve(routine.id, "Dana")
    propose(home, "message.send", "Dana", to=["Sam"], body="Hello", at="2026-03-02T11:00:00-06:00")
    waiting = propose(home, "message.send", "Dana", to=["Tom"], body="Lunch?")
    file = saved(home, tmp_path)
    clock.skip(hours=2)
    home.approve(waiting.id, "Dana")
    home.tick()
    assert len(state(home)["inboxes"]) == 2
    mishap(home)

    assert [step.outcome for step in put_back(home, file, clock).called_off] == ["uncertain"] * 2
    home = Home(home.folder.root, clock=clock)
    home.tick()
    assert home.approve(waiting.id, "Dana").declined
    assert (state(home)["inboxes"], state(home)["outbox"]) == ([], 0)
    clock.skip(days=7)
    home.tick()
    assert len(state(home)["inboxes"]) == 1
    assert home.session().log.first_break() is None


@pytest.mark.parametrize(
    ("spoil", "message"),
    [
        (lambda file: file.unlink(), "no backup file"),
        (lambda file: file.write_text("a letter"), "not a Homebase backup"),
        (lambda file: zipfile.ZipFile(file, "w").close(), "not a Homebase backup"),
        (lambda file: file.write_bytes(file.read_bytes()[:-40]), "cut short"),
        (lambda file: file.write_bytes(file.read_bytes().replace(b"about a", b"about b")), "damaged"),
        (lambda file: rewritten(file, {"homebase.db": b"junk" * 99}), "damaged"),
        (lambda file: rewritten(file, {"homebase.db": b""}), "damaged"),
        (lambda file: rewritten(file, {}, format=2), "newer Homebase"),
        (from_the_future, "newer Homebase"),
        (lambda file: rewritten(file, {"files/../../../../out": b"x"}), "outside a home"),
        (lambda file: rewritten(file, {str(file.parent / "out"): b"x"}), "outside a home"),
        (lambda file: rewritten(file, {}, folders=[".."]), "outside a home"),
        (lambda file: rewritten(file, {"files/zeros": bytes(65 * 2**20)}), "too large"),
    ],
)
def test_a_bad_file_changes_nothing(home, tmp_path, spoil, message):
    add_files(home, "a.txt")
    file = saved(home, tmp_path)
    spoil(file)
    before = state(home), home.session().revision()
    with pytest.raises(BadInput, match=message):
        put_back(home, file)
    assert (state(home), home.session().revision()) == before
    assert not list(home.folder.backups.iterdir()) and not (tmp_path / "out").exists()


def test_a_child_can_roll_back_neither_rules_nor_pins(real_home, home, tmp_path):
    _, secret = real_home.session("Dana").assistants.issue("Mia", "tablet")
    old = saved(real_home, tmp_path)
    real_home.session("Dana").assistants.revoke(1)
    real_home.session("Dana").pins.set("Dana", "9999")
    with pytest.raises(NotAllowed):
        real_home.session("Mia").backups.make(None)
    for by in ("Mia", None, "Dana"):
        with pytest.raises(NotAllowed):
            put_back(real_home, old, by=by)
    with pytest.raises(BadInput, match="a demo"):
        put_back(real_home, saved(home, tmp_path, "demo.zip"), pin="9999")
    real_home.folder.household_file.unlink()
    with pytest.raises(NotAllowed):
        put_back(real_home, old)
    put_back(real_home, old, pin="9999")
    real_home.pins.verify("Dana", "9999")
    with pytest.raises(HomebaseError):
        real_home.session().assistants.holder(secret)


def test_a_damaged_home_goes_by_its_latest_backup(real_home, tmp_path):
    old = saved(real_home, tmp_path)
    real_home.session("Dana").pins.set("Dana", "9999")
    real_home.session().backups.daily()
    ruin(real_home)
    with pytest.raises(BadInput, match=r"homebase restore \S+daily-2026-03-02.zip"):
        Home(real_home.folder.root)
    with pytest.raises(NotAllowed, match="not Dana’s PIN"):
        put_back(real_home, old)
    assert json.loads((real_home.folder.locks / "restore-tries.json").read_text())["Dana"][0] == 1
    done = put_back(real_home, old, pin="9999")
    assert "precious" in (done.kept / "homebase.db").read_text()
    with pytest.raises(HomebaseError, match="Start Homebase again"):
        real_home.session().pausing.pause()
    Home(real_home.folder.root).pins.verify("Dana", "9999")


def refusing(monkeypatch, owner, name, calls):
    """Make the calls with these numbers fail, as Windows does for a file that another program has open."""
    real, numbers = getattr(owner, name), itertools.count()

    def call(*args):
        if next(numbers) in calls:
            raise PermissionError(errno.EACCES, "Access is denied")
        return real(*args)

    monkeypatch.setattr(owner, name, call)


def test_a_restore_needs_no_call_that_windows_lacks(home, clock, tmp_path, monkeypatch):
    def unsupported(_):
        raise NotImplementedError("Path.is_mount() is unsupported on this system")

    before, file = state(home), saved(home, tmp_path)
    propose(home, "shopping.add", "Sam", item="milk")
    monkeypatch.setattr(Path, "is_mount", unsupported)
    assert not put_back(home, file, clock).paused and state(home) == before


@pytest.mark.parametrize(
    ("owner", "name", "call"),
    [
        *((Path, "rename", call) for call in range(3)),
        *((shutil, "move", call) for call in range(3)),
        (swapping, "write_atomically", 0),
        (swapping, "copy_database", 0),
        (swapping, "copy_database", 1),
    ],
)
def test_a_failed_restore_leaves_the_home_as_it_was(home, clock, tmp_path, monkeypatch, owner, name, call):
    home.folder.calendar.symlink_to(home.folder.calendar.rename(tmp_path / "vdir"))
    add_event(home, "Vet", "2026-03-05T15:00:00-06:00")
    add_files(home, "old.txt")
    file = saved(home, tmp_path)
    add_event(home, "Later", "2026-03-06T15:00:00-06:00")
    add_files(home, "new.txt")
    edit_household(home, "tom@example.org", "thomas@example.org")
    before = state(home), home.folder.household_text()
    with monkeypatch.context() as patch, pytest.raises(PermissionError):
        refusing(patch, owner, name, {call})
        put_back(home, file, clock)
    assert (state(home), home.folder.household_text()) == before and not home.session().paused_by
    assert list(home.folder.backups.glob("replaced-*")) == []


def test_a_failed_restore_keeps_a_pause_that_it_did_not_begin(home, clock, tmp_path, monkeypatch):
    file = saved(home, tmp_path)
    home.session("Leo").pausing.pause()
    refusing(monkeypatch, swapping, "write_atomically", {0})
    with pytest.raises(PermissionError):
        put_back(home, file, clock)
    assert home.session().paused_by == "Leo"


def test_a_restore_that_is_cut_off_can_be_run_again(home, clock, tmp_path, monkeypatch):
    add_event(home, "Vet", "2026-03-05T15:00:00-06:00")
    before, file = state(home), saved(home, tmp_path)
    propose(home, "shopping.add", "Sam", item="milk")
    with monkeypatch.context() as patch, pytest.raises(HomebaseError, match="stays paused"):
        refusing(patch, Path, "rename", range(1, 99))
        put_back(home, file, clock)
    assert home.session().paused_by
    assert put_back(home, file, clock).paused
    assert state(home) == before


def test_daily_backups_roll_and_leave_files_alone(home, clock):
    add_files(home, "a.txt")
    mine = home.session("Dana").backups.make(None).file
    for _ in range(9):
        clock.skip(days=1)
        home.services()["backup"]()
    dailies = sorted(set(home.folder.backups.iterdir()) - {mine})
    assert [path.name for path in dailies] == [f"daily-2026-03-{day:02}.zip" for day in range(5, 12)]
    add_files(home, "b.txt")
    assert not put_back(home, dailies[-1], clock).with_files
    assert set(state(home)["files"]) == {"a.txt", "b.txt"} and mine.exists()


def test_a_backup_is_consistent_while_others_write(home, clock, tmp_path):
    stop = threading.Event()

    def write():
        while not stop.wait(0.001):
            home._gate.context.store.log.append("note", clock())

    writer = threading.Thread(target=write)
    writer.start()
    try:
        file = saved(home, tmp_path)
    finally:
        stop.set()
        writer.join()
    assert restore(HomeFolder(tmp_path / "new"), file, None, str).log_break is None


def test_a_failed_backup_leaves_the_old_one(home, tmp_path, monkeypatch):
    file = saved(home, tmp_path)
    before = file.read_bytes(), set(tmp_path.iterdir())
    for taken in (file, home.folder.database, home.folder.files / "b.zip", tmp_path / "no/b.zip"):
        with pytest.raises(BadInput):
            home.session("Dana").backups.make(taken, replace=taken != file)
    monkeypatch.setattr(packing, "pour", lambda *_: 1 / 0)
    with pytest.raises(ZeroDivisionError):
        home.session("Dana").backups.make(file, replace=True)
    assert (file.read_bytes(), set(tmp_path.iterdir())) == before


def test_a_linked_calendar_stays_linked(home, clock, tmp_path):
    home.folder.calendar.symlink_to(home.folder.calendar.rename(tmp_path / "vdir"))
    (home.folder.files / "door").symlink_to(tmp_path)
    add_event(home, "Vet", "2026-03-05T15:00:00-06:00")
    made = home.session("Dana").backups.make(None)
    add_event(home, "Later", "2026-03-06T15:00:00-06:00")
    put_back(home, made.file, clock)
    assert made.left_out == ["files/door"]
    assert home.folder.calendar.is_symlink() and len(list((tmp_path / "vdir").glob("*.ics"))) == 1


def test_the_commands_move_a_real_home_and_keep_it_private(real_home, tmp_path):
    def run(*words, home, status=0):
        words = [*map(str, words), "--home", str(home), "--pin-stdin"]
        result = CliRunner().invoke(app, words, input="1111\n", catch_exceptions=False)
        assert result.exit_code == status, result.output
        return result.stdout

    add_files(real_home, "a/b.txt")
    old, new = real_home.folder.root, tmp_path / "new"
    run("backup", home=old, status=1)
    file = json.loads(run("backup", tmp_path, "--as", "Dana", "--json", home=old))["file"]
    run("restore", file, "--as", "Mia", home=new, status=1)
    run("restore", file, "--as", "Dana", "--now", "2026-03-02", home=new, status=2)
    assert not new.exists()
    assert json.loads(run("restore", file, "--as", "Dana", "--json", home=new))["kept"] is None
    assert "What it replaced" in run("restore", file, "--as", "Dana", home=new)
    parts = [old, *old.iterdir(), new, *new.iterdir(), *(new / "files").rglob("*"), tmp_path / file]
    assert [path for path in parts if path.stat().st_mode & 0o077] == []


def test_a_restore_ends_grants_and_offers(home, clock, tmp_path):
    sealed, offered = (
        home.session().grants.offer_for_goal(
            "Sam", f"handle the {topic}", topic, [name], clock.now + timedelta(days=3)
        )
        for topic, name in (("carpool", "Priya"), ("party", "Tom"))
    )
    home.session("Sam").grants.seal(sealed.id)
    assert home.check("message.send", "Sam", {"to": ["Priya"]}).verdict == "do"
    put_back(home, saved(home, tmp_path), clock)
    assert home.check("message.send", "Sam", {"to": ["Priya"]}).verdict == "ask"
    with pytest.raises(HomebaseError, match="nothing left"):
        home.session("Sam").grants.seal(offered.id)
    assert len(home.log.entries("Dana", search="restore ended grant")) == 2
