import pytest

from homebase.agent.comparisons import with_comparisons
from homebase.agent.judge import Case


@pytest.mark.parametrize(
    ("rule", "case", "note"),
    [
        ("over $60", "a $289 vacuum", "$289 is more"),
        ("over $1,000", "for $999.99.", "$999.99 is less"),
        ("up to £25", "a £25 jigsaw", "£25 is equal"),
        ("below five hundred dollars", "quoted $340", "$340 is less"),
        ("over $50", "$55 and $40", "$55 is more, $40 is less"),
        ("between $40 and $120", "$120", "$120 is inside"),
        ("from $40 to $120", "$39", "$39 is outside"),
        ("after 9pm", "It is 21:30.", "21:30 is later"),
        ("after 9 p.m.", "at 1am", "1am is later"),
        ("before 7am", "at 1am", "1am is earlier"),
        ("before noon", "at 12:15am", "12:15am is earlier"),
        ("after midnight", "at 11pm", "11pm is earlier"),
        ("home by 8:30", "at 7pm", "7pm is earlier"),
        ("home by 8:30", "at 9.15pm", "9.15pm is later"),
        ("between 9pm and 7am", "at 6:30am", "6:30am is inside"),
        ("9pm-7am", "at 3pm", "3pm is outside"),
        ("before March 4", "on 28th February", "28th February is earlier"),
        ("December 20 to January 3", "on Jan 2", "Jan 2 is inside"),
        ("on school nights", "It is Friday.", "Friday is outside"),
        ("on school nights", "It is Sunday.", "Sunday is inside"),
        ("Monday through Thursday", "on wednesday", "wednesday is inside"),
        ("over two hours", "a 155-minute film", "155-minute is more"),
        ("half an hour", "for 20 minutes", "20 minutes is less"),
        ("under 12", "Wren, who is nine", "nine is less"),
    ],
)
def test_a_figure_in_a_rule_is_compared_with_the_case(rule, case, note):
    assert with_comparisons(rule, case) == f"{rule} ({note})"


def test_a_count_is_compared_with_one_of_the_same_thing():
    assert with_comparisons("over 6 guests", "Mia, 12, has 4 guests") == "over 6 (4 is less) guests"


@pytest.mark.parametrize(
    ("rules", "case"),
    [
        ("Over $60 needs Dana.", "It is 9pm, and there are 70 guests."),
        ("1. No sweets. 2. No fizzy drinks.\n3) No gum.", "Add 5 apples."),
        ("No one may order on Monday.", "Order 3 on Tuesday."),
        ("Over $" + "9" * 5000, "$5"),
        ("After ٩pm, or on Aprİl 3", "At 9pm on April 4"),
    ],
)
def test_nothing_is_noted_where_nothing_compares(rules, case):
    assert with_comparisons(rules, case) == rules


def test_only_a_tuned_model_is_given_the_notes():
    case = Case("Ask above $60.", "Dad wants a kettle.", "Order it for $85.")
    assert "$60 ($85 is more)." in case.prompt().text
    assert "$60." in case.prompt(tuned=False).text
