"""Whatever is typed gets an answer or a question, and never a crash."""

import json
from datetime import date

from hypothesis import given, settings
from hypothesis import strategies as st

from homebase.authority.rules import compile_rules
from homebase.common.repeats import checked_rule
from homebase.dates import UnclearWhen, read_when
from homebase.household.folder import HomeFolder, shipped
from tests.conftest import Clock
from tests.formats.scrambled import DATES, REQUESTS, RULES, scrambled
from tests.helpers import add_event

FAMILY = HomeFolder(shipped("")).household()


def seeded(examples):
    return settings(derandomize=True, database=None, deadline=None, max_examples=examples)


@seeded(200)
@given(scrambled(DATES))
def test_a_date_is_read_soundly_or_asked_about(text):
    try:
        when = read_when(text, Clock().now)
    except UnclearWhen as unclear:
        assert "?" in str(unclear)
    else:
        assert when.repeat is None or checked_rule(when.repeat) == when.repeat
        assert when.last_day is None or when.day <= when.last_day


@seeded(60)
@given(scrambled(RULES))
def test_a_rule_is_read_back_or_declined_with_a_wording_that_works(text):
    for rule in compile_rules({"a.md": text}, FAMILY, today=date(2026, 3, 2)).rules:
        assert rule.reading and json.dumps(rule.as_json(), ensure_ascii=False).encode()
        if rule.suggestion:
            assert compile_rules({"a.md": rule.suggestion}, FAMILY, today=date(2026, 3, 2)).understood


def test_a_request_gets_a_reply_and_a_child_changes_no_event_alone(home):
    add_event(home, "Piano", "2026-03-03T16:00")
    calendar = {path: path.read_bytes() for path in home.folder.calendar.glob("*.ics")}

    @seeded(80)
    @given(scrambled(REQUESTS) | st.text(max_size=40))
    def ask(text):
        reply = home.ask(text[:4000], "Mia", conversation="one").as_json()
        assert reply["reply"] and json.dumps(reply, ensure_ascii=False).encode()

    ask()
    assert {path: path.read_bytes() for path in home.folder.calendar.glob("*.ics")} == calendar
