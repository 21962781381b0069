"""The index of files gives the answers that looking at every file would, whoever changed them."""

import os
import shutil
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from homebase.authority.steps import Secrecy
from homebase.disk import stamps
from homebase.gate.assessing.assessor import Assessor
from homebase.matching import Query, closest
from homebase.store.secrets import Secret
from homebase.tools.file_index import folders
from homebase.tools.file_index.names import Names
from homebase.tools.file_index.ranking import ranked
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
    names = Names()
    for folder in {folders.split(path)[0] for path in known}:
        names.update(folder, tuple(path for path in known if folders.split(path)[0] == folder))
    ranks = ranked(Query(words), names.vocabulary, names.holding, at_least)
    assert next(iter(ranks), set()) == set(closest(words, known, str, at_least=at_least))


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
    assert len(home.rules.in_force()) == 2
    premises = home._gate.premises
    secrecy = Secrecy(id="1", keeper="Dana", kept_from=("Leo",))
    premises.store.secrets.put(Secret(**dict(secrecy), things={"file notes/bike.txt": "bike"}))
    premises.store.db.insert(
        "trust", action="file.read", person="Mia", target="school/", tier="ASK", streak=0, moved_by="Dana"
    )
    call, root = Assessor(premises).call(person), home.folder.files
    every = {path.relative_to(root).as_posix() for path in root.rglob("*") if path.is_file()}
    assert call.view.files().inside() == set(filter(call.view.shows_file, every))
    readable = set(filter(call.may_read, every))
    assert call.view.files(call.may_read).inside() == readable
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
    monkeypatch.setattr(folders, "_WORTH_WATCHING", 0 if request.param == "watched" else 10**9)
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
