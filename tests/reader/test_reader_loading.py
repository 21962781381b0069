"""Which reader a home uses, and what the shipped one costs."""

import os
import shutil
import subprocess
import sys
from dataclasses import replace

import pytest

from homebase.agent.reader.checkpoint import NETWORK, SETTINGS, TOKENIZER, Settings
from homebase.common.errors import HomebaseError
from homebase.household.folder import shipped

SHIPPED = shipped("models") / "reader"
MILK = "add milk to the shopping list"


@pytest.fixture(autouse=True)
def no_named_reader(monkeypatch):
    monkeypatch.delenv("HOMEBASE_READER", raising=False)


def copy(folder, **changed):
    shutil.copytree(SHIPPED, folder)
    replace(Settings.read(folder), **changed).write(folder)
    return folder


def adds_milk(home):
    return [step.action for step in home.ask(MILK, "Dana", dry_run=True).steps] == ["shopping.add"]


def command(home, *options):
    words = [sys.executable, *options, "-m", "homebase", "ask", "--as", "Dana", MILK]
    env = os.environ | {"HOMEBASE_HOME": str(home.folder.root)}
    return subprocess.run(words, capture_output=True, text=True, env=env)


def test_a_homes_own_reader_is_used_unless_another_is_named(make_home, tmp_path, monkeypatch):
    plain, doubting = make_home(name="plain"), make_home(name="doubting")
    copy(doubting.folder.root / "reader", sure_from=2)
    assert (adds_milk(plain), adds_milk(doubting)) == (True, False)
    assert "Shall I go ahead?" in command(doubting).stdout
    monkeypatch.setenv("HOMEBASE_READER", str(SHIPPED))
    assert (adds_milk(plain), adds_milk(doubting)) == (True, True)
    monkeypatch.setenv("HOMEBASE_READER", str(copy(tmp_path / "named", sure_from=2)))
    assert (adds_milk(plain), adds_milk(doubting)) == (False, False)


def test_an_action_that_only_an_older_reader_knows_is_declined(home):
    slots = Settings.read(SHIPPED).slots.items()
    renamed = {intent.replace("shopping.add", "basket.add"): names for intent, names in slots}
    copy(home.folder.root / "reader", slots=renamed)
    reply = home.ask(MILK, "Dana")
    assert (reply.steps, reply.text.startswith("I can't do that.")) == ([], True)


@pytest.mark.parametrize("name", [NETWORK, TOKENIZER, SETTINGS])
@pytest.mark.parametrize("left", [None, b"", b"{}"], ids=["missing", "empty", "other"])
def test_a_broken_reader_says_where_it_is_and_what_to_do(home, name, left):
    folder = copy(home.folder.root / "reader")
    (folder / name).unlink()
    if left is not None:
        (folder / name).write_bytes(left)
    with pytest.raises(HomebaseError, match=rf"(?s)reader in {folder} cannot be loaded.*Export it again"):
        home.ask(MILK, "Dana")


def test_labels_that_do_not_fit_the_network_are_a_broken_reader(home):
    copy(home.folder.root / "reader", stances=["ask"])
    with pytest.raises(HomebaseError, match="cannot be loaded"):
        home.ask(MILK, "Dana")


def test_the_command_names_a_reader_that_is_not_there(home, tmp_path, monkeypatch):
    monkeypatch.setenv("HOMEBASE_READER", str(tmp_path / "nowhere"))
    ended = command(home)
    assert (ended.returncode, ended.stdout) == (1, "")
    assert ended.stderr.startswith(f"The reader in {tmp_path / 'nowhere'} cannot be loaded")


def test_the_shipped_reader_is_small_and_knows_todays_labels():
    assert sum(path.stat().st_size for path in SHIPPED.iterdir()) <= 40 * 10**6
    settings, declared = Settings.read(SHIPPED), Settings.declared()
    assert {intent: set(slots) for intent, slots in settings.slots.items()} == {
        intent: set(slots) for intent, slots in declared.slots.items()
    }
    assert settings.stances == declared.stances


def test_asking_imports_no_torch(home):
    script = f"import sys, homebase; homebase.Home(sys.argv[1]).ask({MILK!r}, 'Dana'); print(*sys.modules)"
    ended = subprocess.run([sys.executable, "-c", script, home.folder.root], capture_output=True, text=True)
    assert set(ended.stdout.split()) & {"onnxruntime", "torch", "transformers"} == {"onnxruntime"}, (
        ended.stderr
    )
