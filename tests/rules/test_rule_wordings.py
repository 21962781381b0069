"""Model-written, model-labelled sentences: what each must be read as, or that it must be declined."""

from pathlib import Path

import pytest

from homebase.authority.rules.english import Lexer
from homebase.authority.rules.sketch import sketches

HERE = Path(__file__).parent


def _lines(name):
    lines = (HERE / name).read_text(encoding="utf-8").splitlines()
    return [line for line in lines if line and not line.startswith("#")]


DECLINED = dict(line.partition(" => ")[::2] for line in _lines("declined.txt"))


def _understood():
    reading = None
    for line in _lines("understood.txt"):
        if line.startswith("= "):
            reading = line[2:]
        else:
            yield pytest.param(line, reading, id=line)


@pytest.mark.parametrize(("sentence", "reading"), list(_understood()))
def test_sentence_is_read_as_meant(compiled, sentence, reading):
    [rule] = compiled(sentence).rules
    if "is a kind of thing" in rule.reading:  # only one that is already signed is read as the bare word
        [rule] = compiled(sentence, signed=True).rules
    assert (rule.understood, rule.reading) == (True, reading)


@pytest.mark.parametrize(("sentence", "reading"), list(_understood())[::16])
def test_a_rule_has_examples(compiled, sentence, reading):
    assert len(compiled(sentence, signed=True).rules[0].examples) >= 2


@pytest.mark.parametrize("sentence", list(DECLINED))
def test_sentence_with_no_sure_meaning_is_declined(compiled, sentence):
    [rule] = compiled(sentence).rules
    assert not rule.understood, rule.reading
    assert rule.suggestion == rule.as_json()["nearest"] == (DECLINED[sentence] or None)
    assert rule.suggestion is None or compiled(rule.suggestion).understood


def test_a_wording_pieced_together_from_a_sentence_means_what_the_sentence_does(compiled, rules_family):
    """Sentences that are understood need no other wording, but they are the ones whose meaning is known."""

    def meaning(sentence):
        [rule] = compiled(sentence, signed=True).rules
        return {(c.effect, c.actions, frozenset(c.condition.atoms()), c.approvers) for c in rule.clauses}

    lexer, compared = Lexer(rules_family), 0
    for sentence, _ in (case.values for case in _understood()):
        pieced = map(meaning, sketches(lexer(sentence), lexer, rules_family, pinned=False))
        if offered := next(filter(None, pieced), None):
            compared += 1
            assert offered == meaning(sentence), sentence
    assert compared > 250
