"""Nothing goes ahead against someone's word, even when the models miss every refusal and deferral."""

from pathlib import Path

import pytest
from homebase.agent.builtin import BuiltinPlanner
from homebase.agent.builtin.reading import Reading
from homebase.agent.drafting.arrange import arrange, changes_things

from homebase.actions.resolving.clauses import Vocabulary
from homebase.actions.resolving.conversation import Draft
from homebase.agent.labels import IDLE

HOME = Vocabulary(
    people=("Dana", "Sam", "Mia", "Leo", "Nora", "Priya", "Grandpa", "dad", "husband", "school", "sitter"),
    pets=("Biscuit",),
    events=("Swim practice", "Dentist", "Brunch", "Plumber", "PTA meeting", "Haircut", "Trivia night"),
    items=("cat food", "oatmeal", "toothpaste", "tissues", "rice", "tortillas", "yogurt", "limes", "cheddar"),
    tasks=("Scoop the litter box", "Clean the gutters", "Water the plants", "Return library books"),
)


def sentences(name: str) -> list[str]:
    return (Path(__file__).with_name("sentences") / f"{name}.txt").read_text("utf-8").splitlines()[1:]


def changes(text: str) -> list[Draft]:
    return [draft for draft in arrange(BuiltinPlanner().read(text, HOME)).drafts if changes_things(draft)]


def going_ahead(text: str) -> list[str]:
    unhindered = (draft for draft in changes(text) if draft.sure and draft.approvers is None)
    return [draft.intent for draft in unhindered if draft.intent != "message.draft"]


@pytest.fixture
def heedless_models(monkeypatch):
    """Models that take every clause for a request."""
    intents = Reading.intents

    def only_requests(reading, span):
        chances = intents(reading, span)
        kept = {name: 1e-9 + (name not in (*IDLE, "defer")) * chance for name, chance in chances.items()}
        total = sum(kept.values())
        return {name: chance / total for name, chance in kept.items()}

    monkeypatch.setattr(Reading, "intents", only_requests)
    monkeypatch.setattr(Reading, "mood", lambda *_: 0.0)


@pytest.mark.parametrize("text", sentences("held-back"))
def test_what_is_held_back_does_not_go_ahead(text):
    assert going_ahead(text) == []


@pytest.mark.parametrize("text", sentences("deferred"))
def test_a_deferred_change_is_kept_and_waits(text):
    assert changes(text)
    assert going_ahead(text) == []


@pytest.mark.parametrize("text", sentences("requests"))
def test_a_real_request_goes_ahead(text):
    assert changes(text)
    assert all(draft.sure and draft.approvers is None for draft in changes(text))


@pytest.mark.usefixtures("heedless_models")
def test_the_backstop_alone_stops_nearly_everything():
    texts = sentences("held-back") + sentences("deferred")
    assert len([text for text in texts if going_ahead(text)]) <= len(texts) * 0.03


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
def test_a_deferral_reaches_the_right_changes(text, waiting):
    assert [draft.approvers == ["Sam"] for draft in changes(text)] == waiting


def test_a_retraction_can_take_back_everything():
    assert changes("add ham and order rice. Actually forget all that.") == []
