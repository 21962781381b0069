"""The benchmark's home is one that Homebase could have made."""

from importlib import import_module
from pathlib import Path
from random import Random

import pytest

from homebase.authority.rules import compile_rules


@pytest.fixture
def build(monkeypatch):
    monkeypatch.syspath_prepend(Path(__file__).parents[2] / "benchmarks")
    return import_module("ten_years.build")


def test_a_small_home_is_whole_and_its_log_verifies(build, tmp_path):
    home = build.opened(build.built(tmp_path, 0.005))
    assert len(list(home.folder.calendar.glob("*.ics"))) == 51
    assert len(list(home.folder.files.rglob("*.*"))) == 250
    assert home.session("Dana").look().calendar_problems() == []
    assert "Walk Biscuit" in [event.title for event in home.agenda(build.NOW.date(), by="Dana")]
    log = home._gate.context.store.log
    assert (log.first_break(), len(log) // 10) == (None, 100)


def test_all_two_hundred_rules_are_understood(build, sample_home):
    text = build.rules_text(build.RULES, Random(7))
    book = compile_rules({"rules.md": text}, sample_home.session().household, today=build.NOW.date())
    assert (len(book.rules), book.understood) == (200, True)
