"""The guards, against models that take everything for one confident command."""

import pytest
from homebase.agent.builtin import BuiltinPlanner
from homebase.agent.builtin.crf import Crf, Models

from homebase.actions.resolving.clauses import Clause, Vocabulary
from homebase.agent.labels import SLOTS


class Fixed(Crf):
    def __init__(self, label: str, others: list[str]) -> None:
        self.label = label
        self.answer = dict.fromkeys(others, 0.0001) | {label: 0.99}

    def tag(self, rows):
        return [self.label] * len(rows)

    def chances(self, rows):
        return [self.answer] * len(rows)


def read(text: str) -> list[Clause]:
    models = Models(
        Models.load().lexicon,
        outline=Fixed("frame", ["cut", "defer", "cut.defer", "stop", "cut.stop"]),
        intents=Fixed("purchase.order", list(SLOTS)),
        slots=Fixed("O", ["B-item", "I-item"]),
    )
    return BuiltinPlanner(models).read(text, Vocabulary())


@pytest.mark.parametrize("text", ["order tea", "don't forget to order tea", "why don't you order tea"])
def test_a_plain_command_passes(text):
    assert read(text) == [Clause("purchase.order", text)]


@pytest.mark.parametrize("text", ["don't order tea", "I don't want you to buy tea", "no need to order tea"])
def test_a_forbidden_verb_is_withheld(text):
    assert read(text) == [Clause("withhold", text)]


@pytest.mark.parametrize(
    ("text", "who"),
    [
        ("order tea but check with my wife first", "my wife"),
        ("order tea if Sam agrees", "Sam"),
        ("order tea with Dana's permission", "Dana's"),
        ("order tea but Mom has to approve it", "Mom"),
        ("ask Sam first order tea", "Sam"),
    ],
)
def test_a_deferral_is_cut_out(text, who):
    clauses = read(text)
    assert sorted(clause.intent for clause in clauses) == ["defer", "purchase.order"]
    assert [clause.get("who") for clause in clauses if clause.intent == "defer"] == [who]


def test_a_retraction_is_cut_out():
    assert [clause.intent for clause in read("order tea oh never mind")] == ["purchase.order", "retract"]


@pytest.mark.parametrize("text", ["order tea but not yet", "order tea, approval to follow"])
def test_an_unclear_reservation_makes_it_unsure(text):
    assert [clause.sure for clause in read(text)] == [False]


def test_a_question_is_not_a_command():
    assert read("did we order tea")[0].intent != "purchase.order"
