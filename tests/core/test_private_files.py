"""What Homebase makes is its owner's alone, even for a program whose umask shares everything."""

import os

import pytest

from homebase import Home
from homebase.setup import create_sample_home
from tests.helpers import add_event, propose


@pytest.fixture(autouse=True)
def sharing_umask():
    before = os.umask(0)
    yield
    os.umask(before)


def open_to_others(folder):
    """A lock is an empty file in a closed folder."""
    paths = (path for path in (folder, *folder.rglob("*")) if path.parent.name != ".locks")
    return [str(path.relative_to(folder)) for path in paths if path.stat().st_mode & 0o077]


def test_everything_made_through_python_is_private(tmp_path, clock):
    home, out = create_sample_home(tmp_path / "home", clock), tmp_path / "out"
    add_event(home, "Vet", "2026-03-05T15:00")
    for action, args in [
        ("file.write", {"path": "a/b/c/note.md", "text": "one"}),
        ("file.write", {"path": "a/b/c/note.md", "text": "two"}),
        ("file.archive", {"paths": ["a/b/c/note.md"]}),
        ("message.send", {"to": ["Tom"], "body": "Hello"}),
    ]:
        assert home.approve(propose(home, action, "Dana", **args).id, "Dana").outcome == "done"
    home.session().backups.daily()
    home.session("Dana").offramp(out)
    home.session("Dana").backups.make(out)
    home.folder.export_to(out / "logs/2026/log.csv", "id\n")
    assert (home.folder.root / "homebase.db-wal").exists()
    assert open_to_others(home.folder.root) == open_to_others(out) == []


def test_a_home_that_was_copied_in_is_closed(home):
    parts = [home.folder.root, *home.folder.root.glob("homebase.db*"), home.folder.household_file]
    for path in parts:
        path.chmod(0o777)
    Home(home.folder.root)
    assert [path.name for path in parts if path.stat().st_mode & 0o077] == []
