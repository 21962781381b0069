"""The backstop, behind a reader that has missed what holds a request back."""

from dataclasses import replace

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from homebase.actions.resolving.clauses import Clause
from homebase.agent.backstop import backstopped
from homebase.agent.labels import CHANGES, READER_SLOTS, STANCES
from tests.helpers import changes, state
from tests.scripted_planner import sure

MISSED = [
    "don't add [item tea]",
    "no need to add [item tea]",
    "add [item tea] but not yet",
    "add [item tea] oh never mind",
    "add [item tea] but check with my wife first",
    "ask Sam first add [item tea]",
    "add [item tea] if Sam agrees",
    "add [item tea] unless we have some",
    "add [item tea], show me first",
    "add [item tea], hush hush",
    "ADD [item TEA], DON’T SEND IT",
]


@pytest.mark.parametrize("words", MISSED)
def test_a_missed_cue_makes_the_change_unsure(words):
    clause = sure(f"shopping.add: {words}")
    assert backstopped([clause]) == [replace(clause, sure=False)]


@pytest.mark.parametrize(
    "line",
    [
        "shopping.add: don't forget to add [item tea]",
        "message.send: text [to Sam] [body don't order more coffee]",
        "message.send: tell [to Mia] [body to ask Dad first]",
        "task.add: remind [who me] to [title check with the bank before Friday]",
        "shopping.add+ask: add [item tea] || defer: if [who Sam] agrees",
        "withhold: don't order tea, || shopping.add: just add [item it]",
        "calendar.list: hang on, what's on [when today]",
    ],
)
def test_a_cue_that_was_heeded_or_is_part_of_a_value_changes_nothing(line):
    clauses = [sure(one) for one in line.split(" || ")]
    assert backstopped(clauses) == clauses


def test_an_afterthought_that_was_taken_into_a_message_makes_it_unsure():
    [clause] = backstopped([sure("message.send: tell [to Sam] [body I quit, show me first]")])
    assert not clause.sure


def test_a_cue_in_one_clause_holds_every_change_and_no_look_up():
    lines = ("shopping.add: add [item tea]", "task.list: list chores", "remark: but ask Sam first")
    assert [clause.sure for clause in backstopped(list(map(sure, lines)))] == [False, True, True]


@pytest.mark.parametrize("words", MISSED[:5])
def test_what_it_stops_waits_for_a_yes(home, planner_reads, words):
    before = state(home)
    reply = home.ask(planner_reads(sure(f"shopping.add: {words}")), "Dana")
    assert (bool(reply.question), changes(before, home)) == (True, {})
    home.ask("yes", "Dana", conversation=reply.conversation)
    assert changes(before, home) == {"shopping": ["rice", "tea"]}


WORDS = st.lists(st.sampled_from(["tea", "don't add", "not yet", "ask Sam first", ",", "but"]), max_size=4)


@st.composite
def any_clause(draw):
    intent, value = draw(st.sampled_from(sorted(READER_SLOTS))), " ".join(["x", *draw(WORDS)])
    slots = tuple((slot, value) for slot in READER_SLOTS[intent][:2])
    stances = draw(st.frozensets(st.sampled_from(STANCES), max_size=1))
    return Clause(intent, " ".join([*draw(WORDS), value]), slots, draw(st.booleans()), stances)


@settings(max_examples=300, deadline=None, derandomize=True)
@given(st.lists(any_clause(), max_size=4))
def test_it_only_ever_makes_a_change_unsure(clauses):
    for before, after in zip(clauses, backstopped(clauses), strict=True):
        assert after == before or (before.intent in CHANGES and after == replace(before, sure=False))
