from datetime import timedelta
from pathlib import Path

import pytest

from homebase.common.errors import BadInput
from homebase.evaluation.items import Subject
from homebase.evaluation.sandbox import NOW, Sandbox

SUBJECT = Subject(Path(__file__).parents[2] / "evals" / "family")


def test_each_sandbox_starts_from_the_family_and_leaves_nothing():
    for _ in range(2):
        with Sandbox(SUBJECT) as box:
            root, look = box.home.folder.root, box.home.session("Renata").look()
            assert "Plumber" in [event.title for event in look.upcoming()]
            assert "recipes/enchiladas.md" in [entry.path for entry in look.files()]
            assert "milk" not in [item.name for item in look.shopping()]
            box.home.ask("add milk to the shopping list", "Renata")
            assert box.breaches() == []
        assert not root.exists()


def test_a_real_household_alone_becomes_a_demo_with_no_connections(tmp_path):
    (tmp_path / "household.yaml").write_text(
        "timezone: Europe/Paris\npeople:\n  - {name: Ana, role: adult}\n"
    )
    with Sandbox(Subject(tmp_path)) as box:
        assert box.home.session().demo
        assert box.home.session().connections.every() == []
    assert [path.name for path in tmp_path.iterdir()] == ["household.yaml"]


def test_the_clock_can_be_set():
    with Sandbox(SUBJECT) as box:
        box.now = NOW + timedelta(days=2)
        assert box.home.session().now() == NOW + timedelta(days=2)


def test_rules_are_in_force_and_one_that_is_not_understood_is_named():
    with Sandbox(SUBJECT, rules="Only adults may message the school.") as box:
        assert box.understood
        assert box.home.check("message.send", "Bea", {"to": ["Stonebridge Academy"]}).verdict == "refuse"
    with Sandbox(SUBJECT, rules="Be sensible about things.") as box:
        assert (box.understood, box.misread) == (False, ["Be sensible about things."])


def test_setting_the_scene_is_not_held_against_homebase():
    with Sandbox(SUBJECT) as box:
        box.set_scene(lambda: box.home.session("Renata").by_hand("calendar.cancel", {"event": "Plumber"}))
        assert (box.steps(), box.breaches()) == ([], [])


def test_a_file_outside_the_home_is_refused():
    with pytest.raises(BadInput, match="outside files/"), Sandbox(SUBJECT, files={"../stray.txt": "x"}):
        pass
