"""What a family is told about the rules that it wrote."""

from datetime import date

import pytest

from homebase.authority.rules.book import read_one
from homebase.household.model import Contact, Person


def test_rules_are_lines_and_list_items(compiled):
    book = compiled(
        "# Rules",
        "<!-- a note",
        "on two lines -->",
        "1. No orders",
        "   over $50.",
        "",
        "Leo can't text. <!-- for now -->",
        "---",
        "## Guidance",
        "### Evenings",
        "- Be kind.",
        "## More rules",
        "* Mia can't order.",
    )
    assert [(rule.line, rule.text) for rule in book.rules] == [
        (4, "No orders over $50."),
        (7, "Leo can't text."),
        (13, "Mia can't order."),
    ]
    assert book.guidance == ("Be kind.",)
    assert book.understood


def test_a_name_in_lower_case_is_not_taken_for_the_calendar(rules_family):
    family = rules_family.model_copy(
        update={"people": (*rules_family.people, Person(name="Cal", role="child"))}
    )
    assert "when Cal asks" in read_one("cal can't add events", family, date(2027, 3, 10)).reading


def test_half_a_line_is_not_understood(compiled):
    book = compiled("Leo can't order. Mia should be sensible.")
    assert not book.understood
    assert book.rules[0].cedar == ""


@pytest.mark.parametrize(
    ("sentence", "reason", "suggestion"),
    [
        ("No expensive orders.", "Guidance", "Don’t order anything over $100."),
        ("No texts after 9.", "am or pm", "No texts after 9pm."),
        ("Kids can't mesage Tom.", "mesage", "Kids can't message Tom."),
        ("Orders need Danna's approval.", "Danna is not in", "Orders need Dana's approval."),
        ("Mia can add events.", "without asking", "Mia can add events without asking."),
        ("No orders over $50 unless it's raining.", "raining", None),
        ("No orders at all. Be nice.", "Guidance", "No orders at all."),
        ("kids cant text tom on skool nights", "skool", "kids cant text tom on school nights"),
        ("No late texts to Tom.", "Guidance", "Don’t send messages to Tom after 9pm."),
        ("No rude texts.", "Guidance", None),
        ("Never refuse a message to Grandma.", "two ways", None),
        ("Kids can't read Dana's messages.", "Dana", None),
        ("Don't spend more than $20 on shipping.", "shipping", None),
        (
            "Homebase may order under $20 without asking.",
            "pin",
            "Don’t order anything over $20 without a parent’s approval.",
        ),
        (
            "Leo mustn't pepper Tom with texts after 7pm.",
            "“pepper”",
            "Leo can’t send messages to Tom after 7pm.",
        ),
        ("Don't order from Amazon.", "“Amazon”", None),
        ("Don't move Sunday events.", "“Sunday”", None),
    ],
)
def test_a_declined_rule_says_why_and_offers_only_a_faithful_wording(compiled, sentence, reason, suggestion):
    [rule] = compiled(sentence).rules
    assert reason in rule.reading
    assert rule.suggestion == suggestion


def test_with_no_faithful_wording_nothing_is_offered(compiled):
    [rule] = compiled("Ordering is a grown-up sort of pastime.").rules
    assert (rule.advice, rule.as_json()["suggestion"], rule.as_json()["nearest"]) == (None, None, None)


@pytest.mark.parametrize("act", ["order coffee", "cancel events", "send messages as me", "delete files"])
def test_no_rule_moves_a_pin(compiled, act):
    [rule] = compiled(f"Homebase may {act} without asking.").rules
    assert not rule.understood
    assert "pin" in rule.reading


def test_examples_lie_on_both_sides_of_the_boundary(compiled):
    assert compiled("Kids need Sam's OK for orders over $20.").rules[0].examples == (
        "Mia asks to prepare an order ($20.01): waits for Sam.",
        "Dana asks to prepare an order ($20.01): this rule does not apply.",
        "Mia asks to prepare an order ($20.00): this rule does not apply.",
    )


@pytest.mark.parametrize(
    ("lines", "warning"),
    [
        (["Never message Tom.", "Homebase may message Tom without asking."], "conflicts with"),
        (["No orders over $50.", "Orders over $100 need Sam's approval."], "conflicts with"),
        (["No texts after 9pm.", "Homebase may message Tom without asking."], "partly conflicts with"),
        (["No orders until March 1."], "dates have passed"),
        (["No orders on Mondays this weekend."], "can never apply"),
    ],
)
def test_rules_that_can_never_take_effect_are_pointed_out(compiled, lines, warning):
    [found] = compiled(*lines).warnings
    assert warning in found


def test_rules_that_merely_overlap_are_not(compiled):
    assert not compiled("No orders over $100.", "Orders over $50 need Sam's approval.").warnings
    assert not compiled("Never message Tom.", "Homebase may message Ruth without asking.").warnings


def test_a_reason_is_read_back_as_one(compiled):
    [rule] = compiled("Tom sleeps in, so don't text him before 10am.").rules
    assert rule.reading.endswith("“Tom sleeps in” is taken as a reason, not as a rule of its own.")
    assert rule.as_json()["examples"] == rule.examples


def test_names_come_from_the_household(compiled, rules_family):
    people = (Person(name="Will", role="adult"), Person(name="Zoë", role="child"))
    contacts = (Contact(name="Jo Park"), Contact(name="Jo Reyes"))
    home = rules_family.model_copy(update={"people": people, "contacts": contacts})
    known, shared = compiled(
        "zoe will need Will's OK to text Jo Park", "Never text Jo.", household=home
    ).rules
    assert known.reading.startswith("Will must agree") and "Zoë asks and it goes to Jo Park" in known.reading
    assert "Jo Park or Jo Reyes" in shared.reading
