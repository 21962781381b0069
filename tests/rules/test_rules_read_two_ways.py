import pytest


@pytest.mark.parametrize(
    ("sentence", "as_signed", "offered"),
    [
        ("Only adults plan dinner.", "the title mentions “dinner”", "Only adults plan meals."),
        ("The kids can't search the log.", "path mentions “log”", "The kids can't search the audit log."),
        ("The kids may not edit tasks.", "add tasks", "The kids may not reassign tasks."),
        ("Editing tasks is for parents only.", "add tasks", "reassigning tasks is for parents only."),
        ('Never save a note that mentions "pin".', "path mentions “pin”", None),
        ("Spending freeze! No orders in April.", "whoever asks", None),
        ("Leo can't text. Leo can't text after 9pm.", "when Leo asks.", None),
        ("Nobody texts the school, Sam does.", "when Sam asks", None),
    ],
)
def test_a_doubtful_rule_is_declined_but_holds_as_it_was_signed(compiled, sentence, as_signed, offered):
    [new], [signed] = compiled(sentence).rules, compiled(sentence, signed=True).rules
    assert (new.understood, new.suggestion) == (False, offered)
    assert as_signed in signed.reading
