"""What compiled rules say about a step."""

from concurrent.futures import ThreadPoolExecutor
from datetime import UTC, date, datetime, timedelta
from decimal import Decimal
from zoneinfo import ZoneInfo

import pytest

from homebase.authority.facts import Facts, Findings, Spend


def at(day, hour=10, minute=0):
    """A moment in March 2027. The 10th is a Wednesday and the 14th a Sunday."""
    return datetime(2027, 3, day, hour, minute, tzinfo=ZoneInfo("America/Chicago"))


def step(action, person="Dana", now=None, **values):
    return Facts(action, person, now or at(10), **values)


def order(amount, person="Dana", item="lamp", **values):
    return step("purchase.order", person, item=item, amount=amount and Decimal(amount), **values)


def text(*to, person="Dana", now=None, action="message.send"):
    return step(action, person, now, recipients=to)


def booking(*spans, action="calendar.add"):
    return step(action, title="Tennis", occurrences=spans)


def hour_from(start):
    return start, start + timedelta(hours=1)


def refuses(book, facts):
    return bool(book.evaluate(facts).prohibitions)


def asked(book, facts):
    return [(r.approvers, r.needs) for r in book.evaluate(facts).requirements]


def test_findings_quote_the_rule(compiled):
    findings = compiled("- Leo can't order.").evaluate(order("5", "Leo"))
    assert findings == Findings(prohibitions=("House rule: “Leo can't order.”",))


@pytest.mark.parametrize(
    ("limit", "refused"),
    [
        ("over $50", [False, False, True]),
        ("of $50 or more", [False, True, True]),
        ("under $50", [True, False, False]),
    ],
)
def test_amounts_are_exact_to_the_cent(compiled, limit, refused):
    book = compiled(f"No orders {limit}.")
    assert [refuses(book, order(amount)) for amount in ("49.99", "50", "50.01")] == refused


def test_a_day_has_no_side_doors(compiled):
    book = compiled("Keep Sundays free.")
    saturday, sunday = hour_from(at(13)), hour_from(at(14))
    assert refuses(book, booking(sunday, action="calendar.move"))
    assert refuses(book, booking(saturday, sunday))
    assert refuses(book, booking((date(2027, 3, 13), date(2027, 3, 16))))
    assert refuses(book, booking((at(13, 23), at(14, 13))))
    assert not refuses(book, booking((at(13, 23), at(14, 1))))
    assert not refuses(book, booking((date(2027, 3, 13), date(2027, 3, 14))))
    assert not refuses(book, booking((at(13, 23), at(14, 0))))


def test_times_are_read_on_the_local_clock(compiled):
    saturday_evening = datetime(2027, 3, 14, 2, tzinfo=UTC)
    assert not refuses(compiled("No orders on Sundays."), order("5", now=saturday_evening))


def test_the_small_hours_belong_to_the_evening_before(compiled):
    book = compiled("No texts after 9pm on school nights.")
    thursday_night = [at(11, 21), at(11, 21, 1), at(12, 0, 30), at(12, 5)]
    assert [refuses(book, text("Sam", now=now)) for now in thursday_night] == [False, True, True, False]
    assert not refuses(book, text("Sam", now=at(14, 0, 30)))


def test_a_window_can_wrap_midnight(compiled):
    book = compiled("No messages between 10pm and 7am.")
    moments = [at(10, 21, 59), at(10, 22), at(11, 6, 59), at(11, 7)]
    assert [refuses(book, text("Sam", now=now)) for now in moments] == [False, True, True, False]


def test_which_part_of_an_event_counts(compiled):
    straddling, all_day = booking(hour_from(at(11, 19, 30))), booking((date(2027, 3, 11), date(2027, 3, 12)))
    assert not refuses(compiled("No events after 8pm."), straddling)
    assert refuses(compiled("Events must end by 8pm."), straddling)
    assert not refuses(compiled("Events must end by 8pm."), booking(hour_from(at(11, 19))))
    assert refuses(compiled("No events between 8pm and 9pm."), straddling)
    assert not refuses(compiled("No events before 9am."), all_day)
    assert not compiled("Add events between 9am and 8pm without asking.").evaluate(straddling).allowances


def test_a_restriction_needs_one_recipient_and_an_allowance_all(compiled):
    book = compiled("Never message Tom.", "Homebase may message Grandma without asking.")
    assert refuses(book, text("Ruth", "Tom"))
    assert refuses(book, text("Tom", action="message.send_as"))
    assert book.evaluate(text("Tom", action="message.draft")) == Findings()
    assert book.evaluate(text("Ruth")).allowances
    assert not book.evaluate(text("Ruth", "Priya")).allowances
    assert not book.evaluate(text("Ruth", action="message.send_as")).allowances


def test_words_match_whole_in_any_case_or_number(compiled):
    book = compiled("Never order cookies.", "Never delete anything in the photos folder.")
    assert refuses(book, order("3", item="Oatmeal COOKIE"))
    assert not refuses(book, order("3", item="cookiecutter"))
    assert refuses(book, step("file.delete", paths=("notes/a.md", "Photos/2020/b.jpg")))
    assert not refuses(book, step("file.delete", paths=("notes/photo-ideas.md",)))


def test_importing_is_covered_unless_the_rule_needs_details(compiled):
    importing = step("calendar.import", "Leo")
    assert refuses(compiled("Kids can't add events."), importing)
    assert not refuses(compiled("Kids can't add events on Sundays."), importing)


def test_a_missing_value_is_asked_for_only_when_it_matters(compiled):
    book = compiled("Kids can't order anything over $20.")
    assert book.evaluate(order(None, "Leo")).missing == (("amount", f"House rule: “{book.rules[0].text}”"),)
    assert book.evaluate(order(None, "Dana")) == Findings()
    assert not book.evaluate(order("25", "Leo")).missing


def test_budgets_count_the_period_the_people_and_the_item(compiled):
    spending = (
        Spend(at(7, 23), "Dana", "coffee", Decimal(500)),  # last Sunday
        Spend(at(8, 0), "Sam", "Coffee beans", Decimal(30)),
        Spend(at(9), "Mia", "stickers", Decimal(10)),
    )
    for rule, person, room in [
        ("Don't spend more than $100 a week.", "Dana", 60),
        ("Our monthly budget is $600.", "Dana", 60),
        ("No more than $50 a week on coffee.", "Dana", 20),
        ("Kids can spend up to $15 a week.", "Mia", 5),
        ("Kids can spend up to $15 a week.", "Leo", 15),
        ("The kids together can't spend more than $15 a week.", "Leo", 5),
    ]:
        verdicts = [
            refuses(compiled(rule), order(f"{room}.0{cent}", person, "coffee", spending=spending))
            for cent in (0, 1)
        ]
        assert verdicts == [False, True], rule


def test_who_is_asked(compiled):
    other = compiled("Orders need the other parent's approval.")
    assert asked(other, order("5", "Dana")) == [(("Sam",), "any")]
    assert asked(other, order("5", "Leo")) == [(("Dana", "Sam"), "any")]
    assert asked(compiled("Orders need Dana's approval."), order("5", "Dana")) == [(("Dana",), "any")]
    assert asked(compiled("Orders need both parents."), order("5")) == [(("Dana", "Sam"), "all")]


@pytest.mark.parametrize("approver", ["both parents", "the other parent", "Sam", "Dana and Sam"])
def test_an_approver_who_does_not_exist_refuses(compiled, rules_family, approver):
    without_sam = rules_family.model_copy(
        update={"people": tuple(p for p in rules_family.people if p.name != "Sam")}
    )
    book = compiled(f"Ask {approver} before ordering.", household=without_sam)
    [prohibition] = book.evaluate(order("5")).prohibitions
    assert "Nobody can give that approval" in prohibition
    assert book.warnings or not book.understood


def test_someone_unnamed_is_held_to_every_members_rules(compiled):
    book = compiled(
        "Nora can't order.", "Adults can add events on their own.", "Ask the other parent before texting."
    )
    assert refuses(book, order("5", None))
    assert not book.evaluate(step("calendar.add", None)).allowances
    assert {(("Dana",), "any"), (("Sam",), "any")} <= set(asked(book, text("Tom", person=None)))


def test_threads_share_a_rule_book(compiled):
    book = compiled("No orders over $50.")
    with ThreadPoolExecutor(4) as pool:
        verdicts = list(pool.map(lambda amount: refuses(book, order(str(amount))), range(1, 101)))
    assert verdicts == [False] * 50 + [True] * 50
