"""An action is declared once, in its domain's folder, and everything else follows from that."""

import ast
import os
import runpy
import shutil
import subprocess
import sys
from dataclasses import replace
from pathlib import Path
from string import Formatter

import pytest

import homebase
from homebase.actions import tasks
from homebase.actions.toolkit.checks import Checks, checks_of
from homebase.actions.toolkit.tool import ActingTool, Tool, tool_of
from homebase.catalogue import ACTION_FOR, CATALOGUE
from homebase.declarations import PINNED, Action, Tier
from homebase.household.folder import shipped

HERE, PACKAGE = Path(__file__).parent, Path(homebase.__file__).parent
# The pins are fixed by name, a migration speaks of its own day, and the reader learns labels.
MAY_NAME_ANY = ("declarations.py", "storage/migrations/", "training/reader/")


def test_toy_actions_need_nothing_outside_their_folder(tmp_path):
    shutil.copytree(PACKAGE, tmp_path / "homebase")
    shutil.copytree(HERE / "toy", tmp_path / "homebase/actions/toy")
    (tmp_path / "models").symlink_to(shipped("models"))
    options = ["-q", "-p", "no:cacheprovider", "-o", "pythonpath=", f"--basetemp={tmp_path / 'homes'}"]
    trial = subprocess.run(
        [sys.executable, "-m", "pytest", *options, str(HERE / "toy_trial.py")],
        cwd=tmp_path,
        env=os.environ | {"PYTHONPATH": os.pathsep.join(map(str, (tmp_path, HERE.parents[1])))},
        capture_output=True,
        text=True,
    )
    assert trial.returncode == 0, trial.stdout + trial.stderr


@pytest.mark.parametrize("action", CATALOGUE.values(), ids=CATALOGUE)
def test_all_that_a_declaration_names_exists(action):
    assert isinstance(tool_of(action), Tool if action.pinned else ActingTool)
    assert isinstance(checks_of(action.domain), Checks)
    assert all(callable(action.domain.load(intent.resolve)) for intent in action.intents.values())
    blanks = [name for _, name, _, _ in Formatter().parse(action.news + action.wont) if name]
    assert all(map(action.takes, [*(action.same_when or ()), *action.subject_arguments, *blanks]))
    assert action.rules.side_door_to in (None, *CATALOGUE)
    assert action.name.partition(".")[0] == action.domain.name


def test_no_declared_action_is_left_out_of_the_catalogue():
    folders = {sys.modules[action.domain.package] for action in CATALOGUE.values()}
    declared = {one for folder in folders for one in vars(folder).values() if isinstance(one, Action)}
    assert declared == set(CATALOGUE.values())


@pytest.mark.parametrize("taken", ["task.add", "file.append"], ids=["an action", "a reading"])
def test_a_name_that_is_taken_cannot_be_declared_again(taken, monkeypatch):
    monkeypatch.setattr(tasks, "ACTIONS", (*tasks.ACTIONS, replace(tasks.FINISH_TASK, name=taken)))
    with pytest.raises(ValueError, match=f"{taken} is declared twice.*homebase.actions.tasks"):
        runpy.run_path(str(PACKAGE / "catalogue.py"))


def test_a_declaration_can_pin_but_not_unpin():
    assert {name for name, action in CATALOGUE.items() if action.pinned} == PINNED
    assert all(replace(CATALOGUE[name], tier=Tier.DO, spends=False).pinned for name in PINNED)
    assert replace(CATALOGUE["task.add"], spends=True).pinned_for_the_hand


def names_in(source):
    """The literals that are an action's name, or that would pick actions by the start of it."""
    domains = {name: action.domain for name, action in (CATALOGUE | ACTION_FOR).items() if "." in name}
    domains |= {f"{domain.name}.": domain for domain in domains.values()}
    literals = (node for node in ast.walk(ast.parse(source)) if isinstance(node, ast.Constant))
    return [(node.lineno, node.value, domains[node.value]) for node in literals if node.value in domains]


def test_no_action_is_named_by_a_literal_outside_its_folder():
    assert [name for _, name, _ in names_in('a == "task.done" or a.startswith("file.")')] != []
    strays = [
        f"{path}:{line}: {name}"
        for path in (file.relative_to(PACKAGE).as_posix() for file in PACKAGE.rglob("*.py"))
        if not path.startswith(MAY_NAME_ANY)
        for line, name, domain in names_in((PACKAGE / path).read_text("utf-8"))
        if not f"homebase/{path}".startswith(domain.package.replace(".", "/") + "/")
    ]
    assert strays == []
