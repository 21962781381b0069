"""Rules that are accepted and then do not do what a parent meant. Declining one would also pass."""

import pytest

from tests.known_misses import missed

SUNDAY, FRIDAY = "2026-03-08T15:00", "2026-03-06T15:00"


@pytest.mark.parametrize(
    ("sentence", "action", "args", "refused"),
    [
        ("No chores on Sundays.", "task.add", {"title": "Sweep", "assignee": "Leo", "due": SUNDAY}, True),
        missed(
            "every task counts as a chore",
            "No chores on Sundays.",
            "task.add",
            {"title": "Call Grandma", "assignee": "Dana", "due": SUNDAY},
            False,
        ),
        missed(
            "every event counts as an appointment",
            "No appointments on Fridays.",
            "calendar.add",
            {"title": "Birthday party", "start": FRIDAY},
            False,
        ),
        missed(
            "a kind of event is matched as a word",
            "No lessons on Sundays.",
            "calendar.add",
            {"title": "Piano with the teacher", "start": SUNDAY},
            True,
        ),
    ],
)
def test_a_rule_is_declined_or_does_what_it_says(home, sentence, action, args, refused):
    (home.folder.policies / "rules.md").write_text(f"- {sentence}\n")
    if home.session().rules.check().understood:
        assert (home.check(action, "Dana", args).verdict == "refuse") == refused
