"""Changing one rule does not mean reading and comparing all the others again."""

from unittest.mock import patch

from homebase.authority.rules import book, trials

RULES = [
    "Homebase may message Tom without asking.",
    "Mia can't message Tom after 8:05pm.",
    "Leo can't message Priya after 8:10pm.",
]


def test_only_the_new_sentence_is_read_and_only_where_it_can_meet_another_is_it_compared(compiled):
    [conflict] = compiled(*RULES).warnings
    with (
        patch.object(book, "read", wraps=book.read) as read,
        patch.object(trials, "grid", wraps=trials.grid) as grid,
    ):
        longer = compiled("Nora can't message Ruth after 8:15pm.", *RULES)
        assert longer.warnings == (conflict,)
    assert (read.call_count, grid.call_count) == (1, 1)
    assert [(rule.line, rule.text) for rule in longer.rules[1:]] == list(enumerate(RULES, start=2))


def test_a_sentence_is_read_afresh_for_another_household(compiled, rules_family):
    assert compiled(RULES[0]).understood
    assert not compiled(RULES[0], household=rules_family.model_copy(update={"contacts": ()})).understood
