"""The index of files gives the answers that looking at every file would, whoever changed them."""

import os
import shutil
import sqlite3
import sys
import tempfile
from contextlib import closing
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from homebase.authority.steps import Secrecy
from homebase.common.disk import stamps, watch
from homebase.common.matching import closest
from homebase.gate.assessing.assessor import Assessor
from homebase.storage.file_index import indexer
from homebase.storage.file_index.index import FileIndex
from homebase.storage.file_index.ranking import ranked
from homebase.storage.secrets import Secret
from homebase.visibility.files import VisibleFiles
from tests.helpers import propose, write_rules

WORDS = [
    "photo",
    "photos",
    "pics",
    "picture",
    "the",
    "of",
    "note",
    "notes",
    "tax",
    "taxes",
    "2019",
    "20201",
    "7",
    "beach",
    "beaches",
    "baech",
    "swim",
    "swimming",
    "insurance",
    "insurence",
    "Mia's",
    "café",
    "dr",
    "doctor",
    "old",
    "gifts",
    "a1",
    "birthday",
    "birthdya",
]
phrases = st.lists(st.sampled_from(WORDS), min_size=1, max_size=3)
paths = st.builds(
    lambda place, name, ending: "".join(f"{part}/" for part in place[1:]) + "-".join(name) + ending,
    phrases,
    phrases,
    st.sampled_from([".jpg", ".txt", ""]),
)


@settings(max_examples=300, derandomize=True, deadline=None)
@given(st.sets(paths, max_size=25), phrases.map(" ".join), st.sampled_from([0.5, 0.6, 0.75, 0.9, 0.99]))
def test_the_index_chooses_what_reading_every_name_would(known, words, at_least):
    known = {path for path in known if not any(other.startswith(f"{path}/") for other in known)}
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as name:
        for place in (Path(name, path) for path in known):
            place.parent.mkdir(parents=True, exist_ok=True)
            place.touch()
        index = FileIndex(Path(name), Path(name, "no", "cache"))
        best = next(iter(ranked(index, words, "name folder", at_least)), [])
        assert set().union(*map(index.paths, best)) == set(closest(words, known, str, at_least=at_least))


def put(home, path, text=""):
    place = home.folder.files / path
    place.parent.mkdir(parents=True, exist_ok=True)
    place.write_text(text)
    return place


def found(home, query, by="Dana"):
    return propose(home, "file.find", by, query=query).result.data.get("paths", [])


@pytest.mark.parametrize("person", ["Dana", "Mia", "Leo", None])
def test_asking_about_groups_hides_what_asking_about_each_file_would(home, person):
    for place in ("", "gifts/", "notes/", "notes/gifts/", "school/", "taxes/2019/", "archive/notes/"):
        for name in (
            "gifts",
            "gifts.txt",
            "bike.txt",
            "bike (2).txt",
            "bike-shop.txt",
            "tax pictures.jpg",
            "list",
        ):
            if not (home.folder.files / place / name).is_dir() and f"{place}{name}" not in (
                "gifts",
                "notes/gifts",
            ):
                put(home, place + name)
    write_rules(
        home,
        'The "gifts" folder is off limits to Mia.',
        'Leo needs Dana\'s OK to read files about "tax pictures".',
    )
    assert len(home.session().rules.in_force()) == 2
    context = home._gate.context
    secrecy = Secrecy(id="1", keeper="Dana", kept_from=("Leo",), shared_with=("Dana", "Sam", "Mia"))
    context.store.secrets.put(Secret(**dict(secrecy), things={"file notes/bike.txt": "bike"}))
    context.store.db.insert(
        "trust", action="file.read", person="Mia", target="school/", tier="ASK", streak=0, moved_by="Dana"
    )
    call, root = Assessor(context).call(person), home.folder.files
    every = {path.relative_to(root).as_posix() for path in root.rglob("*") if path.is_file()}
    assert VisibleFiles(call.view).inside() == set(filter(call.view.shows_file, every))
    readable = set(filter(call.may_read, every))
    assert VisibleFiles(call.view, call.may_read).inside() == readable
    assert (readable == every) == (person == "Dana")


def test_a_better_match_that_is_hidden_does_not_hide_the_next(home):
    put(home, "gifts/red bike.txt"), put(home, "notes/red biking.txt"), put(home, "notes/red bikes old.md")
    write_rules(home, 'The "gifts" folder is off limits to Mia.')
    assert found(home, "gifts red bike", "Dana") == ["gifts/red bike.txt"]
    assert found(home, "gifts red bike", "Mia") == ["notes/red bikes old.md"]


@pytest.fixture(params=["watched", "looked over"])
def settled(request, home, monkeypatch):
    """A home whose index is built, and trusts the stamps of files made a moment ago."""
    monkeypatch.setattr(stamps, "_COARSEST_CLOCK_NS", 0)
    monkeypatch.setattr(indexer, "_WORTH_WATCHING", 0 if request.param == "watched" else 10**9)
    for path in ("notes/wifi.txt", "notes/old/boiler.txt"):
        put(home, path, "the password is otter")
    for place in (home.folder.files, *home.folder.files.rglob("*")):
        os.utime(place, (1, 1))  # so that a change within the same tick of the disk's clock shows
    for _ in range(3):
        assert found(home, "otter") == ["notes/old/boiler.txt", "notes/wifi.txt"]
    return home


def test_another_programs_edits_are_seen(settled):
    files = settled.folder.files
    (files / "notes/wifi.txt").write_text("the password is heron")
    assert found(settled, "heron") == ["notes/wifi.txt"]
    (files / "notes/old").rename(files / "house")
    assert found(settled, "otter") == found(settled, "boiler") == ["house/boiler.txt"]
    put(settled, "house/deep/er/fuse.md", "an otter")
    assert found(settled, "otter") == ["house/boiler.txt", "house/deep/er/fuse.md"]
    (files / "house/deep/er/fuse.md").write_text("a badger")
    assert found(settled, "badger") == ["house/deep/er/fuse.md"]
    shutil.rmtree(files / "house")
    assert found(settled, "otter") == found(settled, "boiler") == []
    shutil.rmtree(files)
    assert found(settled, "wifi") == []
    put(settled, "wifi.md")
    assert found(settled, "wifi") == ["wifi.md"]


def test_links_and_hidden_files_stay_out(settled, tmp_path):
    (tmp_path / "outside.txt").write_text("a walrus")
    (settled.folder.files / "notes/walrus.txt").symlink_to(tmp_path / "outside.txt")
    (settled.folder.files / "away").symlink_to(tmp_path)
    put(settled, "notes/.walrus.txt", "a walrus")
    assert found(settled, "walrus") == []


@pytest.mark.parametrize("harm", [Path.unlink, lambda cache: cache.write_bytes(b"junk" * 2000)])
def test_losing_the_cache_loses_nothing(settled, harm):
    harm(settled.folder.root / ".cache/files.db")
    for _ in range(2):
        assert found(settled, "otter") == ["notes/old/boiler.txt", "notes/wifi.txt"]


def test_a_cache_with_other_tables_is_made_again(home):
    put(home, "notes/wifi.txt", "an otter")
    cache = home.folder.root / ".cache/files.db"
    cache.parent.mkdir(exist_ok=True)
    with closing(sqlite3.connect(cache)) as db:
        db.execute(
            "CREATE TABLE files (id INTEGER PRIMARY KEY, path TEXT NOT NULL UNIQUE, stamp TEXT NOT NULL)"
        )
        db.execute("CREATE VIRTUAL TABLE words USING fts5(stems, detail=none, tokenize=ascii)")
    assert found(home, "otter") == ["notes/wifi.txt"]
    with closing(sqlite3.connect(cache)) as db:
        assert db.execute("SELECT path FROM files").fetchall() == [("notes/wifi.txt",)]


def test_files_are_found_where_no_cache_can_be_written(home):
    (home.folder.root / ".cache/files.db").mkdir(parents=True)
    for word in ("otter", "heron"):
        put(home, "notes/wifi.txt", word)
        assert found(home, word) == found(home, "wifi") == ["notes/wifi.txt"]


def test_what_another_process_indexed_is_found(settled):
    other = FileIndex(settled.folder.files, settled.folder.root / ".cache")
    for word in ("heron", "badger"):
        put(settled, f"{word}s/{word}.txt", "a walrus")
        other.refresh(texts=True)
        assert found(settled, word) == found(settled, "walrus") == [f"{word}s/{word}.txt"]
        shutil.rmtree(settled.folder.files / f"{word}s")


def test_a_text_changed_under_another_name_is_read_again(settled, tmp_path):
    (tmp_path / "twin.txt").hardlink_to(put(settled, "twin.txt", "a heron"))
    assert found(settled, "heron") == ["twin.txt"]
    (tmp_path / "twin.txt").write_text("a badger")
    assert found(settled, "badger") == ["twin.txt"]


def test_odd_names_and_long_queries_are_only_words(settled):
    words = [f"{one}{other}x" for one in "bcdfghjklmnpqrvwz" for other in "bcd"]
    for word in words:
        put(settled, f"many/{word}")
    for name in ("(NOT) AND near.txt", "+++", "Ünï/日本語.md"):
        put(settled, name)
        assert name in settled.session("Dana").look().file_names()
    if sys.platform == "linux":
        put(settled, os.fsdecode(b"near \xff not.txt"))
    assert found(settled, "not near") == ["(NOT) AND near.txt"]
    assert found(settled, "日本語") == ["Ünï/日本語.md"]
    assert settled.session("Dana").look().file_names().closest(" ".join(words), at_least=0.5) == set()


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux has inotify")
def test_a_watch_hears_every_change_at_once_or_says_that_it_cannot_tell(tmp_path, monkeypatch):
    monkeypatch.setattr(watch, "_is_local", lambda device: True)
    watching, twins = watch.Watch(), [tmp_path / "a", tmp_path / "b"]
    assert watching.changes() is None
    watching.add(tmp_path)
    for place in twins:
        place.touch()
    assert watching.changes() == set(map(str, twins))
    twins[0].read_text()
    assert watching.changes() == set()
    for number in range(int(Path("/proc/sys/fs/inotify/max_queued_events").read_text()) + 1):
        os.utime(twins[number % 2])
    assert watching.changes() is None
    monkeypatch.setattr(watch, "_is_local", lambda device: False)
    watching.add(tmp_path)
    assert watching.changes() is None
