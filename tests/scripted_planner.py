"""A reader that reads chosen sentences as a test tells it to.

A test of what follows from a doubt, or from words that were not understood, scripts that reading.
Otherwise it would break on the day that the reader learns the phrase.
"""

from dataclasses import replace

import pytest

from homebase.actions.resolving.clauses import Clause
from homebase.agent.reader import loading
from homebase.training.data.request_corpus import parse_clause


def sure(line):
    """A clause from a line as `corpus/` writes them, like "shopping.add: add [item milk]"."""
    labelled = parse_clause(line)
    intent, _, about = (
        labelled.intent.partition(".") if "none." in labelled.intent else (labelled.intent, "", "")
    )
    return Clause(intent, labelled.text, labelled.slots, stances=labelled.stances, about=about)


def unsure(line):
    return replace(sure(line), sure=False)


@pytest.fixture
def planner_reads(monkeypatch):
    """`planner_reads(*clauses)` scripts the sentence that they make, and returns it."""
    scripted, loaded = {}, loading._loaded

    def script(*clauses):
        text = " ".join(clause.text for clause in clauses)
        scripted[text] = clauses
        return text

    monkeypatch.setattr(
        loading, "_loaded", lambda folder: lambda text: scripted.get(text) or loaded(folder)(text)
    )
    return script
