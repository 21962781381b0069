"""The work of a request does not multiply with the approvals that wait."""

from unittest.mock import patch

from homebase.storage.calendar.scanner import FolderScanner
from tests.helpers import add_event, propose


def ask_to_move(home, day):
    add_event(home, f"Lesson {day}", f"2026-03-{day}T15:00")
    return propose(home, "calendar.move", "Mia", event=f"Lesson {day}", start=f"2026-03-{day}T17:00")


def looks_at_the_calendar(home, item):
    with patch.object(FolderScanner, "index", autospec=True, side_effect=FolderScanner.index) as index:
        assert propose(home, "shopping.add", "Dana", item=item).outcome == "done"
    return index.call_count


def test_the_calendar_is_looked_at_once_for_all_that_wait_and_a_removal_is_still_seen(home):
    first = ask_to_move(home, 10)
    with_one = looks_at_the_calendar(home, "tea")
    others = [ask_to_move(home, day) for day in range(11, 16)]
    assert looks_at_the_calendar(home, "jam") == with_one

    home.session("Dana").by_hand("calendar.cancel", {"event": "Lesson 10"})
    assert home.session("Dana").step(first.id).outcome == "skipped"
    assert [step.id for step in home.approvals()] == [step.id for step in others]
