"""A built-in planner that reads chosen sentences as a test tells it to.

A test of what follows from a doubt, or from words that were not understood, scripts that reading.
Otherwise it would break on the day that the planner learns the phrase.
"""

from dataclasses import replace

import pytest

from homebase.actions.resolving.clauses import Clause
from homebase.agent.builtin import BuiltinPlanner
from homebase.training.data.request_corpus import parse_clause


def sure(line):
    """A clause from a line as `corpus/` writes them, like "shopping.add: add [item milk]"."""
    labelled = parse_clause(line)
    return Clause(labelled.intent, labelled.text, labelled.slots)


def unsure(line):
    return replace(sure(line), sure=False)


@pytest.fixture
def planner_reads(monkeypatch):
    """`planner_reads(*clauses)` scripts the sentence that they make, and returns it."""
    scripted, read = {}, BuiltinPlanner.read

    def script(*clauses):
        text = " ".join(clause.text for clause in clauses)
        scripted[text] = clauses
        return text

    def scripted_read(planner, text, vocabulary):
        return list(scripted.get(text) or read(planner, text, vocabulary))

    monkeypatch.setattr(BuiltinPlanner, "read", scripted_read)
    return script
