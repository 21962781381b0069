"""Changes to files stand or fall with their transaction, and steps that are cut off end cleanly."""

import errno
import os
import signal
from pathlib import Path

import pytest

from homebase import Home
from homebase.actions.calendar.importing import ImportEvents
from homebase.actions.calendar.tools import AddOneEvent
from homebase.common.disk.writing import move_file, remove_file, write_atomically
from tests.faults.killing import run_forked
from tests.helpers import add_files, notices, propose, state
from tests.sync.sync_samples import event, ics

forks = pytest.mark.skipif(not hasattr(os, "fork"), reason="it kills a forked process")
UNTOUCHED = {name: f"about {name}\n" for name in "abc"}


@pytest.fixture
def db(home):
    add_files(home, *UNTOUCHED)
    return home._gate.context.store.db


@pytest.fixture
def school(tmp_path):
    (tmp_path / "school.ics").write_text(ics(event("Play"), event("Trip")))
    return {"file": str(tmp_path / "school.ics")}


def change_everything(files):
    write_atomically(files / "a", "first")
    write_atomically(files / "a", "second")
    write_atomically(files / "new", "new")
    remove_file(files / "b")
    move_file(files / "c", files / "b")


def die(*_):
    os.kill(os.getpid(), signal.SIGKILL)


def dies_in(home, work):
    home._gate.context.store.db.close()  # no connection may cross a fork
    return run_forked(lambda _: work()).killed


def test_a_transaction_that_fails_takes_back_its_files(home, db):
    with pytest.raises(ZeroDivisionError), db.transaction():
        change_everything(home.folder.files)
        raise ZeroDivisionError
    assert state(home)["files"] == UNTOUCHED


def test_an_inner_transaction_takes_back_only_its_own(home, db):
    with db.transaction():
        write_atomically(home.folder.files / "a", "kept")
        with pytest.raises(ZeroDivisionError), db.transaction():
            change_everything(home.folder.files)
            raise ZeroDivisionError
    assert state(home)["files"] == UNTOUCHED | {"a": "kept"}
    assert db.journal.left_open() == []


@forks
def test_after_a_kill_a_moved_home_is_mended_but_a_later_edit_is_kept(home, db, clock, tmp_path):
    def work():
        with db.transaction():
            change_everything(home.folder.files)
            die()

    assert dies_in(home, work)
    (home.folder.files / "new").write_text("edited by hand")
    moved = Home(home.folder.root.rename(tmp_path / "moved"), clock=clock)
    assert state(moved)["files"] == UNTOUCHED | {"new": "edited by hand"}


def test_a_folder_on_another_disk(home, db, monkeypatch):
    def within_one_folder(operation):
        def crossing(source, target, **options):
            if Path(source).parent != Path(target).parent:
                raise OSError(errno.EXDEV, "Invalid cross-device link")
            return operation(source, target, **options)

        return crossing

    monkeypatch.setattr(os, "replace", within_one_folder(os.replace))
    monkeypatch.setattr(os, "link", within_one_folder(os.link))
    with pytest.raises(ZeroDivisionError), db.transaction():
        change_everything(home.folder.files)
        assert (home.folder.files / "a").read_text() == "second"
        raise ZeroDivisionError
    assert {path.name: path.read_text() for path in home.folder.files.iterdir()} == UNTOUCHED


@forks
def test_an_import_that_keeps_killing_homebase_is_given_up(home, school, monkeypatch):
    monkeypatch.setattr(ImportEvents, "_apply", die)
    assert dies_in(home, lambda: home.session("Dana").by_hand("calendar.import", school))
    assert dies_in(home, home.advance)
    assert not dies_in(home, home.advance)
    assert "nothing was changed" in notices(home, "Dana")[0] and state(home)["calendar"] == []


def test_ctrl_c_calls_an_import_off(home, school, monkeypatch):
    apply = ImportEvents._apply

    def interrupted(*args):
        apply(*args)
        raise KeyboardInterrupt

    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(ImportEvents, "_apply", interrupted)
        home.session("Dana").by_hand("calendar.import", school)
    home.advance()
    assert (home.log.entries("Dana")[-1].outcome, state(home)["calendar"]) == ("failed", [])


def test_a_step_that_trips_a_fault_fails_once_and_blocks_nothing(home, monkeypatch):
    step = propose(home, "calendar.add", "Mia", title="Sleepover", start="2026-03-06T18:00:00-06:00")
    monkeypatch.setattr(AddOneEvent, "run", lambda *_: 1 / 0)
    with pytest.raises(ZeroDivisionError):
        home.approve(step.id, "Dana")
    assert home._gate.steps.get(step.id).outcome == "failed"
    assert propose(home, "shopping.add", "Mia", item="milk").outcome == "done"
