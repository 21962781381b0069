"""The two forms of a plan: a tuned checkpoint's text, and any other model's JSON."""

import json

import jsonschema
import pytest

from homebase.actions.resolving.clauses import Clause
from homebase.agent.labels import ACTIONS, MODEL_SLOTS
from homebase.agent.modelled.form import Malformed, parse, steps_in, written
from homebase.agent.modelled.grammar import grammar
from homebase.agent.modelled.prompts import EXAMPLES, long_prompt, short_prompt
from homebase.agent.modelled.schema import as_json, parse_json, schema
from homebase.agent.modelled.words import shown
from homebase.catalogue import CATALOGUE, action_of
from homebase.training.data.request_corpus import read_corpus, text_of

VET = "put the vet on the calendar Thursday at 3 but check with my wife first"
PLAN = "calendar.add; title: the vet; when: Thursday at 3 | defer; who: my wife"


def test_a_plan_is_read_back_with_each_clause_in_its_own_words():
    clauses = parse(f" {PLAN}", VET)
    assert clauses == [
        Clause("calendar.add", VET[:41], (("title", "the vet"), ("when", "Thursday at 3"))),
        Clause("defer", "but check with my wife first", (("who", "my wife"),)),
    ]
    assert written(clauses) == PLAN


def test_a_ledger_names_what_is_missing_and_is_passed_over():
    clauses = parse("calendar.add; title: the vet", "book the vet")
    with_ledger = written(clauses, ledger=True)
    assert with_ledger == "known: title; missing: when | calendar.add; title: the vet"
    assert parse(with_ledger, "book the vet") == clauses


def test_values_come_back_as_typed_though_the_model_saw_them_plainly():
    typed = "tell Sam I’m late; use\n{door} | ~gate"
    clause = Clause("message.send", typed, (("to", "Sam"), ("body", typed[9:])))
    assert not set(written([clause]) + str(short_prompt(typed))) & set("{}<\n\\~^’")
    assert parse(written([clause]).lower(), typed) == [clause]


@pytest.mark.parametrize(
    ("answer", "why"),
    [
        ("", "empty"),
        ("Sure! Here is a plan", "no step"),
        ("calendar.add; colour: the vet", "takes title"),
        ("calendar.add; title:", "empty"),
        ("calendar.add; title: the dentist", "does not say"),
        ("calendar.add; title: vet Thursday", "does not say"),
        ("calendar.add; when: Thurs", "does not say"),
        ("calendar.add; title: vet; title: vet", "twice"),
        ("defer; who: my wife | calendar.add; title: the vet", "out of order"),
        (" | ".join(["none"] * 7), "too many"),
    ],
)
def test_a_malformed_plan_says_why(answer, why):
    with pytest.raises(Malformed, match=why):
        parse(answer, VET)
    with pytest.raises(Malformed, match=why):
        parse_json(as_json(steps_in(answer)), VET)


@pytest.mark.parametrize(
    "answer",
    ["", "Sure!", "{", "[]", PLAN, '{"steps":[]}', '{"steps":["none"]}', '{"steps":[{"defer":[{"who":3}]}]}'],
)
def test_json_of_another_shape_is_malformed(answer):
    with pytest.raises(Malformed):
        parse_json(answer, VET)


def test_json_gives_the_same_clauses_even_inside_a_code_fence():
    answer = json.dumps(json.loads(as_json(steps_in(PLAN))), indent=2)
    assert parse_json(f"```json\n{answer}\n```", VET) == parse(PLAN, VET)


def fits(plan, request):
    return jsonschema.Draft202012Validator(schema(request)).is_valid(json.loads(as_json(steps_in(plan))))


@pytest.mark.parametrize(
    "plan", ["calendar.create", "defer; title: the vet", "undo; who: my wife", "defer; who: my husband"]
)
def test_the_schema_allows_only_declared_steps_and_the_persons_words(plan):
    assert fits(PLAN, VET) and not fits(plan, VET)


@pytest.mark.parametrize("words", ['say "hi"', "say 🙂", "say " + "very " * 40, "..."])
def test_where_the_words_cannot_be_listed_only_the_parser_checks_them(words):
    assert fits("note.save; text: bye", words)
    with pytest.raises(Malformed, match="does not say"):
        parse_json(as_json(steps_in("note.save; text: bye")), words)


def test_the_corpus_survives_the_round_trip():
    def seen(clauses):  # a model is not shown the "~" of "~/notes"
        return [(one.intent, [(slot, shown(words)) for slot, words in one.slots]) for one in clauses]

    def is_plain(one):
        return one.intent in MODEL_SLOTS and all(slot in MODEL_SLOTS[one.intent] for slot, _ in one.slots)

    requests, lost = [request for request in read_corpus() if all(map(is_plain, request))], 0
    for request in requests:
        clauses, text = [Clause(one.intent, one.text, one.slots) for one in request], text_of(request)
        try:
            read = parse(written(clauses), text)
        except Malformed:  # a label that ends inside a word, as in "fridays"
            lost += 1
            continue
        assert seen(read) == seen(clauses)
        assert "".join("".join(one.text for one in read).split()) == "".join(text.split())
    assert lost < len(requests) / 500


def test_the_grammar_the_schema_and_the_prompt_offer_every_action_that_a_planner_may_use():
    offered = {name for name, action in CATALOGUE.items() if action.slots and not action.by_hand}
    assert {action_of(intent) for intent in ACTIONS.keys() & MODEL_SLOTS} - {"goal"} == offered
    for intent in MODEL_SLOTS:
        assert f'"{intent}"' in grammar(VET) and fits(intent, VET)
        assert f"\n{intent}" in long_prompt(VET).instructions


def test_the_long_prompt_keeps_the_request_out_of_its_instructions_and_its_examples_parse():
    assert long_prompt("one").instructions == long_prompt("two").instructions
    for request, plan in EXAMPLES:
        assert written(parse(plan, request)) == plan and fits(plan, request)
