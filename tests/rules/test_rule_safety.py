"""Properties that hold whatever is written and whatever is asked."""

import random
from datetime import UTC, datetime
from decimal import Decimal
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from homebase.authority.facts import Facts, Findings, Spend
from homebase.declarations import PINNED
from homebase.household.model import Person

NOW = datetime(2027, 3, 10, 16, tzinfo=UTC)
SENTENCES = [
    line.split()
    for line in (Path(__file__).parent / "understood.txt").read_text(encoding="utf-8").splitlines()
    if line and line[0] not in "#="
]
seeded = settings(derandomize=True, database=None, deadline=None)


@seeded
@given(excess=st.integers(0, 10**30), person=st.sampled_from(["Dana", "Leo", None]))
def test_a_cedar_error_refuses(compiled, excess, person):
    """Cedar skips a policy whose sum overflows, and rejects a number that does not fit at all."""
    book = compiled("Spending over $100 a week needs Sam's approval.")
    spent = Spend(NOW, "Sam", "yacht", Decimal(2**63 - 1 + excess) / 100)
    findings = book.evaluate(Facts("purchase.order", person, NOW, amount=Decimal(1), spending=(spent,)))
    assert "could not be checked" in findings.prohibitions[0]


@seeded
@given(st.text())
def test_any_text_compiles_or_is_declined(compiled, text):
    assert all(rule.reading for rule in compiled(text).rules)


@pytest.mark.parametrize("seed", range(4))
def test_spliced_sentences_never_crash_or_free_a_pinned_action(compiled, seed):
    chance = random.Random(seed)
    for _ in range(150):
        first, second = chance.sample(SENTENCES, 2)
        words = first[: chance.randint(0, len(first))] + second[chance.randint(0, len(second)) :]
        book = compiled(" ".join(words))
        for action in PINNED:
            findings = book.evaluate(Facts(action, "Dana", NOW, recipients=("Ruth",), amount=Decimal(5)))
            assert not findings.allowances, words
            assert not any("could not be checked" in reason for reason in findings.prohibitions), words


def test_peoples_text_stays_text_in_cedar(compiled, rules_family):
    name = 'Bo"]) }; permit (principal, action, resource); // \\'
    home = rules_family.model_copy(update={"people": (*rules_family.people, Person(name=name, role="child"))})
    book = compiled("Kids can't order.", household=home)
    assert book.evaluate(Facts("purchase.order", name, NOW)).prohibitions == (
        "House rule: “Kids can't order.”",
    )
    assert book.evaluate(Facts("purchase.order", "Dana", NOW, item=name)) == Findings()
