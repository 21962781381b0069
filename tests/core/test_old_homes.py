"""A home of any earlier format opens whole, and is backed up before it is changed."""

import json
import shutil
import sqlite3
import subprocess
import sys
import zipfile
from contextlib import closing

import pytest
from sqlite_utils import Migrations

from homebase import BadInput, Home, HomebaseError
from homebase.storage import migrations as format
from homebase.storage.migrations import upgrade as upgrading
from tests.fixtures.add_home import HOMES, PRESENT, contents
from tests.helpers import everything_shown, say


def unpacked(name, tmp_path):
    root = shutil.copytree(HOMES / name, tmp_path / "old")
    with closing(sqlite3.connect(root / "homebase.db")) as db:
        db.execute("PRAGMA journal_mode = WAL")
        db.executescript((root / "homebase.sql").read_text(encoding="utf-8"))
    return root


def tables(path):
    with closing(sqlite3.connect(path)) as db:
        return {name for (name,) in db.execute("SELECT name FROM sqlite_master")}


@pytest.fixture
def upgraded(monkeypatch):
    later = Migrations("homebase")
    later._migrations = list(upgrading.migrations._migrations)
    later(name="999_next")(lambda db: db.execute("CREATE TABLE next (id)"))
    monkeypatch.setattr(upgrading, "migrations", later)
    monkeypatch.setattr(format, "PRESENT", "999_next")


def test_the_present_format_is_the_last_migration():
    assert upgrading.known_migrations()[-1] == format.PRESENT, "Name the new one in store/format.py."


def test_an_up_to_date_home_opens_without_the_migrations(home):
    code = "import sys, homebase; homebase.Home(sys.argv[1]); sys.exit('sqlite_utils' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code, home.folder.root], check=False).returncode == 0


def test_the_present_format_has_a_fixture():
    assert (HOMES / PRESENT).is_dir(), "Run `python -m tests.fixtures.add_home`."


@pytest.mark.parametrize("name", sorted(path.name for path in HOMES.iterdir()))
def test_it_opens_whole(name, tmp_path, clock):
    home = Home(unpacked(name, tmp_path), clock=clock)
    expected, found = json.loads((HOMES / name / "expected.json").read_text()), contents(home)
    assert {part: found[part] for part in expected} == expected
    home.pins.verify("Dana", "1111")
    assert home.approve(home.session("Dana").approvals()[0].id, "Dana").outcome == "done"
    assert home.session().log.first_break() is None


def test_the_secrets_of_a_released_home_hold_and_can_be_revealed(tmp_path, clock):
    home = Home(unpacked("008_indexes_with_secrets", tmp_path), clock=clock)
    clock.set("2026-03-12T11:00")
    say(home, "remind me to wrap the kite")
    words = ("kite", "watch", "fencing", "puppy", "opera")
    hidden = {name: [w for w in words if w not in everything_shown(home, name)] for name in ("Sam", "Mia")}
    assert hidden == {"Sam": ["watch", "opera"], "Mia": list(words)}
    say(home, "reveal everything")
    assert all(word in everything_shown(home, "Sam") for word in words)


def test_a_migration_is_backed_up_first(tmp_path, clock, upgraded):
    home = Home(unpacked(PRESENT, tmp_path), clock=clock)
    with zipfile.ZipFile(home.folder.backups / "before-999_next.zip") as backup:
        assert tables(home.folder.database) - tables(backup.extract("homebase.db", tmp_path)) == {"next"}


def test_no_backup_means_no_migration(tmp_path, upgraded):
    root = unpacked(PRESENT, tmp_path)
    (root / "backups").write_text("in the way")
    with pytest.raises(HomebaseError, match="can't write"):
        Home(root)
    assert "next" not in tables(root / "homebase.db")


def test_a_newer_home_is_untouched(tmp_path):
    root = unpacked(PRESENT, tmp_path)
    with closing(sqlite3.connect(root / "homebase.db")) as db, db:
        db.execute("INSERT INTO _sqlite_migrations (migration_set, name) VALUES ('homebase', '999_next')")
    before = (root / "homebase.db").read_bytes()
    with pytest.raises(BadInput, match="newer Homebase"):
        Home(root)
    assert (root / "homebase.db").read_bytes() == before
    assert not (root / "backups").exists()
