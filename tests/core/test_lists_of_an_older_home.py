"""A home whose list had one row for each item keeps its amounts, secrets, counts and undos."""

import json
import sqlite3
from contextlib import closing

import pytest

from homebase import Home
from tests.core.test_old_homes import unpacked

EGGS = {"name": "eggs", "quantity": "6", "added_by": "Dana"}
# Steps 101 to 104, as they were stored: who, the action, its arguments and its memo.
STEPS = (
    ("Dana", "add", {"item": "eggs", "quantity": 6}, {"item": "eggs", "old": None, "unseen": None}),
    ("Sam", "add", {"item": "eggs", "quantity": 12}, {"item": "eggs", "old": EGGS, "unseen": None}),
    ("Sam", "remove", {"item": "bò"}, {"old": {"name": "bò", "quantity": "2", "added_by": "Dana"}}),
    ("Dana", "add", {"item": "piñata"}, {"item": "piñata", "old": None, "unseen": None}),
)
SECRET = {"id": "s", "keeper": "Dana", "kept_from": ["Mia"], "steps": ["104"]}


@pytest.fixture
def home(tmp_path, clock):
    root = unpacked("008_indexes", tmp_path)
    with closing(sqlite3.connect(root / "homebase.db")) as db, db:
        model = json.loads(db.execute("SELECT data FROM steps WHERE id = 2").fetchone()[0])
        for number, (person, verb, args, memo) in enumerate(STEPS, start=101):
            reverse = "shopping.remove" if verb == "add" else "shopping.add"
            reversal = {"action": reverse, "args": {"item": args["item"]}, "memo": memo}
            step = model | {"id": str(number), "person": person, "action": f"shopping.{verb}", "args": args}
            step["result"] = model["result"] | {"reversal": reversal}
            db.execute("INSERT INTO steps VALUES (?, 'r', 'done', ?)", (number, json.dumps(step)))
        db.execute(
            "INSERT INTO shopping VALUES ('egg', 'eggs', '12', 'Dana'), ('pinata', 'piñata', NULL, 'Dana')"
        )
        db.execute("INSERT INTO pantry VALUES ('jalapeno', 'jalapeños', 4)")
        db.execute("INSERT INTO pantry_counts VALUES (2, 'jalapeno', 4, '2026-03-01T10:00:00-06:00')")
        register = json.dumps([SECRET | {"things": {"item pinata, from Dana": "piñata"}}])
        db.execute("INSERT INTO meta VALUES ('secrets', ?)", (register,))
    return Home(root, clock=clock)


def listed(home, reader="Dana"):
    return {item.name: item.quantity for item in home.session(reader).look().shopping()}


def test_its_items_are_found_again_and_added_to(home):
    home.session("Mia").by_hand("shopping.add", {"item": "egg", "quantity": 1})
    home.session("Mia").by_hand("shopping.remove", {"item": "Crème fraîche"})
    assert listed(home) == {"rice": None, "eggs": "13", "piñata": None}


def test_its_secret_stays_one(home):
    assert "piñata" not in listed(home, "Mia")
    home.session("Mia").by_hand("shopping.add", {"item": "piñata"})
    home.session("Mia").by_hand("shopping.remove", {"item": "piñata"})
    assert "piñata" in listed(home)


@pytest.mark.parametrize(
    ("undone", "item", "quantity"),
    [
        (["101"], "eggs", "12"),
        (["102"], "eggs", "6"),
        (["101", "102"], "eggs", "gone"),
        (["102", "101"], "eggs", "gone"),
        (["103"], "bò", "2"),
        (["2"], "crème fraîche", "gone"),
    ],
)
def test_its_steps_can_be_undone(home, undone, item, quantity):
    assert {home.undo(step_id, "Dana").outcome for step_id in undone} == {"undone"}
    assert listed(home).get(item, "gone") == quantity


def test_its_counts_keep_their_history(home):
    home.session("Dana").by_hand("pantry.set", {"item": "jalapeño", "count": 3})
    assert [item.count for item in home.session("Dana").look().pantry()] == [14, 2, 3]
    assert [count for _, count in home._gate.context.store.pantry.history("jalapeños")] == [4, 3]
