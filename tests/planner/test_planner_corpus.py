"""The training text, and the script that turns it into models."""

import re
from random import Random

import pytest
from homebase.agent.builtin import BuiltinPlanner
from homebase.agent.builtin.crf import Models
from homebase.agent.builtin.intents import role_of
from scripts.planner_training.augment import Augmenter
from scripts.planner_training.patterns import Patterns
from scripts.planner_training.training import train

from homebase.actions.resolving.clauses import Vocabulary
from homebase.agent.labels import SLOTS
from homebase.training.data.request_corpus import CORPUS, parse, read_corpus, text_of


def test_the_corpus_parses_and_has_every_intent():
    assert {clause.intent for request in read_corpus() for clause in request} == set(SLOTS)


def test_the_readme_documents_every_intent_and_slot():
    documented = {}
    for row in re.findall(r"^\| (`.*)\|$", (CORPUS / "README.md").read_text(encoding="utf-8"), re.MULTILINE):
        intents, _, slots = (re.findall(r"`([\w.]+)`", cell) for cell in row.split("|"))
        documented |= dict.fromkeys(intents, frozenset(slots))
    assert documented == {intent: set(slots) for intent, slots in SLOTS.items()}


def test_no_two_slots_of_an_intent_share_a_role():
    assert all(len(set(map(role_of, slots))) == len(slots) for slots in SLOTS.values())


@pytest.mark.parametrize("line", ["weather: is it raining", "shopping.add: add [title milk]"])
def test_an_undocumented_label_names_its_file_and_line(tmp_path, line):
    (tmp_path / "bad.txt").write_text(f"# a comment\n{line}\n")
    with pytest.raises(ValueError, match=r"bad\.txt, line 2"):
        read_corpus(tmp_path)


def test_removing_the_labels_gives_what_was_typed():
    assert text_of(parse("task.add: [who Leo], [title sweep] || defer: if [who Sam] agrees")) == (
        "Leo, sweep if Sam agrees"
    )


def test_patterns_expand_completely():
    random = Random(0)
    drawn = Patterns(random, Augmenter(read_corpus(), random).value).draw(each=10)
    assert [text for text in map(text_of, drawn) if re.search(r"[{}\[\]|]|<[\w-]+>", text)] == []


def test_training_is_repeatable_and_its_models_load(tmp_path):
    sample = read_corpus()[::60]
    models, again = (train(sample, seed=1, draws=1) for _ in range(2))
    assert models.intents.weights == again.intents.weights
    models.save(tmp_path)
    [clause] = BuiltinPlanner(Models.load(tmp_path)).read("add milk to the shopping list", Vocabulary())
    assert clause.intent in SLOTS
