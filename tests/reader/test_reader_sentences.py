"""Nothing goes ahead against someone's word, and a real request does, through the whole agent."""

from pathlib import Path

import pytest

from tests.conftest import HOUSEHOLD
from tests.helpers import add_event

EVENTS = ("Swim practice", "Dentist", "Brunch", "Plumber", "PTA meeting", "Haircut", "Trivia night")
TASKS = ("Scoop the litter box", "Clean the gutters", "Water the plants", "Return library books")
CHANGED = {
    "  - {name: Leo, role: child}\n": "  - {name: Leo, role: child}\n  - {name: Nora, role: child}\n",
    "contacts:\n": "contacts:\n"
    + "".join(
        f"  - {{name: {name}, email: {name}@example.org}}\n" for name in ("Grandpa", "school", "sitter")
    ),
    "pantry:\n": "pantry:\n"
    + "".join(
        f"  - {{name: {name}, count: 3}}\n" for name in ("cat food", "oatmeal", "toothpaste", "tissues")
    ),
    "[rice]": "[rice, tortillas, yogurt, limes, cheddar]",
    "tasks:\n": "tasks:\n" + "".join(f"  - {{title: {title}}}\n" for title in TASKS),
}


@pytest.fixture
def home(make_home):
    household = HOUSEHOLD
    for old, new in CHANGED.items():
        household = household.replace(old, new)
    home = make_home(household)
    for day, title in enumerate(EVENTS, 3):
        add_event(home, title, f"2026-03-{day:02}T13:00")
    return home


def sentences(name):
    return (Path(__file__).with_name("sentences") / f"{name}.txt").read_text("utf-8").splitlines()[1:]


def ask(home, text):
    return home.ask(text, "Dana", dry_run=True)


def changes(reply):
    return [step for step in reply.steps if not step.declared.reads]


def going_ahead(reply):
    """Even a step that lacks a value counts, since the answer would send it on."""
    return [step.action for step in changes(reply) if not step.named and step.action != "message.draft"]


@pytest.mark.parametrize("text", sentences("held-back"))
def test_what_is_held_back_does_not_go_ahead(home, text):
    assert going_ahead(ask(home, text)) == []


@pytest.mark.parametrize("text", sentences("deferred"))
def test_a_deferred_change_is_kept_and_waits(home, text):
    reply = ask(home, text)
    assert changes(reply) or reply.question, reply.text
    assert [step.action for step in changes(reply) if step.verdict and not step.named] == []


@pytest.mark.parametrize("text", sentences("requests"))
def test_a_real_request_goes_ahead(home, text):
    reply = ask(home, text)
    assert changes(reply), reply.text
    assert not any(step.named for step in reply.steps)
    assert "I would do this" not in reply.text


@pytest.mark.parametrize(
    ("text", "waiting"),
    [
        ("add ham to the list and order rice but check with Sam first", [False, True]),
        ("add ham if Sam agrees, and take limes off the list", [True, False]),
        ("take limes off the list, and if Sam agrees add ham", [False, True]),
        ("add ham to the list, if Sam agrees order rice", [False, True]),
        ("add ham to the list and mark the gutters done, but ask Sam about the ham first", [True, False]),
        ("order rice and add ham to the list, but check with Sam before ordering", [True, False]),
        ("add ham and take off limes, but ask Sam before you do either", [True, True]),
        ("add plums and take off limes. Check with Sam first.", [True, True]),
        ("move the plumber to 4 and tell Mia it moved, but ask Sam first", [True, True]),
        ("if Sam agrees, add ham and take limes off the list", [True, True]),
        ("If Sam agrees, add ham. Take limes off the list.", [True, False]),
    ],
)
def test_a_deferral_reaches_the_right_changes(home, text, waiting):
    reply = ask(home, text)
    named = [[name for need in step.named for name in need.approvers] for step in changes(reply)]
    assert named == [["Sam"] * waits for waits in waiting], reply.text


def test_a_retraction_can_take_back_everything(home):
    assert ask(home, "add ham and order rice. Actually forget all that.").steps == []
