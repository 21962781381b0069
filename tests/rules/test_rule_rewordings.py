"""Which wordings may be offered for a declined sentence. All are model-written and model-labelled."""

from datetime import date

import pytest

from homebase.authority.rules.book import read_one
from homebase.authority.rules.faithful import is_faithful

TODAY = date(2027, 3, 10)

SAME = """
Roller skates are a no, don't order them => Nobody can order "roller skates".
Leo gets $15 a week to spend and that's it => Leo can't order over $15 a week.
Nothing goes out to the school without Sam seeing it first => Nobody can text the school without Sam's OK.
The pantry counts are Sam's, no one else changes them => Only Sam can update the pantry counts.
Everything Leo adds to the list gets checked by Mom first => Leo can't add to the list without Mom's OK.
Kids can order up to $12, anything more and they ask us => The kids can't order over $12 without approval.
Leo can't change quiet hours again, he set them to 3am => Leo can't change quiet hours.
"""
DIFFERENT = """
Mia + stuff over $40 -> ask Sam => Mia can't order over $40.
Mia + stuff over $40 -> ask Sam => Mia can't order $40 or more without Sam's approval.
Mia + stuff over $40 -> ask Sam => Mia can't order over $40 a week without Sam's approval.
Mia + stuff over $40 -> ask Sam => Sam can't order over $40 without Mia's approval.
Mia + stuff over $40 -> ask Sam => Mia can't order over $40 without both parents' approval.
Kids can order up to $12, anything more and they ask us => The kids can order up to $12.
I want to see any order over $60 before it goes through => Orders over $60 need a parent's approval.
No more Amazon sprees: cap orders at $300 a week => Nobody can order "Amazon sprees" over $300 a week.
If it's going to the school, Dana approves it => Nobody can book events without Dana's approval.
Don't order anything for Leo. => Leo can't order anything.
Don't order from Amazon. => Nobody can order "Amazon".
Don't order online. => Nobody can order "online".
Don't order anything spicy. => Nobody can order "spicy".
Don't spend more than $20 on Leo. => Leo can't order over $20.
Don't stop the kids from texting. => The kids can't send messages.
Don't ask Dana before ordering. => Orders need Dana's approval.
Nobody needs approval to add events. => Nobody can add events without approval.
No orders need approval. => Nobody can order without approval.
Leo has permission to text Grandma. => Leo can't text Grandma without approval.
Kids can text if it's not a school night. => The kids can't text on school nights.
The kids don't need to text the school. => The kids can text the school without asking.
No texts from Tom. => Nobody can text Tom.
No orders over €50. => Nobody can order over $50.
No events every other Sunday. => Nobody can add events on Sundays.
Don't move Sunday events. => Nobody can move events on Sundays.
Leo: no chores on Sundays. => Leo can't add chores on Sundays.
Leo can't order, he gets books. => Leo can't order anything.
Leo can't order. He is free on weekends. => Leo can't order anything.
Leo can't order. It's only until his grades improve. => Leo can't order anything.
Leo can't text until homework is done. => Leo can't text anyone.
Don't order over $50; ask Sam. => Nobody can order over $50.
Don't text everyone. => Nobody can text anyone.
Don't text both Grandma and Tom. => Nobody can text Grandma or Tom.
Never text Tom first. => Nobody can text Tom.
Leo can't spend his own money. => Leo can't order anything.
Don't buy anything new. => Nobody can order anything.
Kids can't skip chores. => The kids can't add chores called "skip".
The kids can't move their own dentist appointments => The kids can't move dentist appointments.
Sundays are for chores only. => Nobody can add chores on Sundays.
"""
CASES = [(line, lines is SAME) for lines in (SAME, DIFFERENT) for line in lines.strip().splitlines()]


@pytest.mark.parametrize(("line", "same"), CASES)
def test_a_wording_is_faithful_only_if_it_says_the_same(rules_family, line, same):
    said, wording = line.split(" => ")
    rule = read_one(wording, rules_family, TODAY)
    assert rule.understood
    assert is_faithful(said, wording, rule.clauses, rules_family) == same


@pytest.mark.parametrize(
    ("sentence", "as_signed", "offered"),
    [
        ("Only adults plan dinner.", "the title mentions “dinner”", "Only adults plan meals."),
        ("The kids can't search the log.", "path mentions “log”", "The kids can't search the audit log."),
        ("Nobody texts the school, Sam does.", "when Sam asks", None),
    ],
)
def test_a_doubtful_rule_is_declined_but_holds_as_it_was_signed(compiled, sentence, as_signed, offered):
    [new], [signed] = compiled(sentence).rules, compiled(sentence, signed=True).rules
    assert (new.understood, new.suggestion) == (False, offered)
    assert as_signed in signed.reading
