"""An organiser's cancellation: applied by an adult's own import, and only suggested from anywhere else."""

from datetime import date

import pytest
from ics_samples import event, ics, short

from tests.helpers import write_rules

ORGANIZER = "ORGANIZER;CN=Ms Vance:mailto:vance@example.org"
START = "DTSTART;TZID=America/Chicago:20260505T160000"
SECOND = "RECURRENCE-ID;TZID=America/Chicago:20260512T160000"
ONWARD = "RECURRENCE-ID;RANGE=THISANDFUTURE:20260519T210000Z"
WEEKLY = "RRULE:FREQ=WEEKLY;COUNT=4"
ALL = ["05-05", "05-12", "05-19", "05-26"]


def message(method, *lines, sequence=1, uid="speech", organizer=ORGANIZER):
    lines = organizer, f"SEQUENCE:{sequence}", *lines
    return ics(f"METHOD:{method}", event(*lines, uid=uid, title="Speech therapy"))


INVITATION = message("REQUEST", START, "DURATION:PT45M", WEEKLY, sequence=1)


@pytest.fixture
def bring(home, tmp_path):
    def imported(text, by="Dana"):
        (tmp_path / "mail.ics").write_bytes(text.encode())
        return home.session(by).by_hand("calendar.import", {"file": str(tmp_path / "mail.ics")})

    imported(INVITATION)
    return imported


def sessions(home):
    return home.agenda(date(2026, 1, 1), date(2027, 1, 1), "Dana")


def days(home):
    return [short(found.start)[:5] for found in sessions(home)]


@pytest.mark.parametrize(
    ("lines", "left", "words"),
    [
        ([START, WEEKLY], [], "every “Speech therapy”"),
        ([START, WEEKLY, "STATUS:CONFIRMED"], [], "every “Speech therapy”"),
        (["STATUS:CANCELLED"], [], "every “Speech therapy”"),
        ([SECOND], ["05-05", "05-19", "05-26"], "12 May"),
        (
            ["RECURRENCE-ID:20260512T210000Z", START, "STATUS:CONFIRMED"],
            ["05-05", "05-19", "05-26"],
            "12 May",
        ),
        (["RECURRENCE-ID;VALUE=DATE:20260505"], ALL[1:], "5 May"),
        ([ONWARD], ALL[:2], "and all later ones"),
        (["RECURRENCE-ID;RANGE=THISANDFUTURE:20260513T000000Z"], ALL[:2], "19 May"),
        (["RECURRENCE-ID;RANGE=THISANDFUTURE:20260505T210000Z"], [], "5 May"),
    ],
)
@pytest.mark.parametrize("sequence", [1, 2])
def test_an_adults_import_removes_says_so_and_can_be_undone(home, bring, lines, left, words, sequence):
    step = bring(message("CANCEL", *lines, sequence=sequence))
    assert days(home) == left and step.result.data["cancelled"] == 1
    assert step.result.text.startswith("Removed") and words in step.result.text
    assert words in dict(step.preview.details)["Removes"]
    assert bring(message("CANCEL", *lines, sequence=sequence)).result.reversal is None
    bring(INVITATION)
    assert days(home) == left
    home.undo(step.id, by="Dana")
    assert days(home) == ALL


def test_a_single_event_goes(home, bring):
    bring(message("REQUEST", "DTSTART;VALUE=DATE:20260601", uid="trip"))
    assert "1 Jun" in bring(message("CANCEL", uid="trip")).result.text and days(home) == ALL


def test_a_later_invitation_brings_it_back(home, bring):
    bring(message("CANCEL", sequence=2))
    bring(message("REQUEST", START, WEEKLY, sequence=3))
    assert days(home) == ALL


def test_notices_may_come_in_any_order(home, bring):
    bring(message("CANCEL", ONWARD, sequence=3))
    bring(message("CANCEL", SECOND, sequence=2))
    assert days(home) == ["05-05"]


@pytest.mark.parametrize(("lines", "left"), [([], []), ([SECOND], ["05-05", "05-19", "05-26"])])
def test_an_edit_here_does_not_outrank_the_organiser(home, bring, lines, left):
    for title in ("Speech", "Leo's speech"):
        home.session("Dana").by_hand(
            "calendar.rename", sessions(home)[0].as_args() | {"occurrence": None, "new_title": title}
        )
    moved = home.session("Dana").by_hand(
        "calendar.move", sessions(home)[1].as_args() | {"start": "2026-05-13T09:00"}
    )
    assert moved.outcome == "done"
    bring(message("CANCEL", *lines, sequence=2))
    assert days(home) == left


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (message("CANCEL", START, sequence=0), "newer version"),
        (message("CANCEL", START, uid="other"), "not among the family's own events"),
        (message("CANCEL", START, uid=""), "no UID"),
        (message("CANCEL", "RECURRENCE-ID:20260513T210000Z"), "not on the calendar"),
        (message("CANCEL", organizer="ORGANIZER:mailto:eve@example.org"), "not from its organiser"),
        *(
            (message(method, "DTSTART:20260601T090000", sequence=5, uid=uid), "nothing was")
            for method in ("REPLY", "COUNTER", "DECLINECOUNTER", "REFRESH", "ADD")
            for uid in ("speech", "other")
        ),
    ],
)
def test_what_does_not_apply_changes_nothing_and_says_why(home, bring, text, cause):
    [line] = bring(text).result.lines
    assert cause in line and days(home) == ALL


@pytest.mark.parametrize(
    "text", [message("CANCEL"), message("REQUEST", START, WEEKLY, "STATUS:CANCELLED", sequence=2)]
)
def test_a_childs_import_only_suggests_it_even_once_approved(home, bring, text):
    waiting = bring(text, by="Mia")
    assert "every “Speech therapy”" in dict(waiting.preview.details)["Leaves"]
    step = home.approve(waiting.id, by="Dana")
    assert step.outcome == "done" and "An adult can import it" in step.result.lines[0] and days(home) == ALL
    assert bring(text).result.data["cancelled"] == 1 and days(home) == []


@pytest.mark.parametrize("rule", ["Never cancel therapy.", "Cancelling events needs both parents."])
def test_the_rules_on_cancelling_hold(home, bring, rule):
    write_rules(home, rule)
    [line] = bring(message("CANCEL")).result.lines
    assert rule.removesuffix(".") in line and days(home) == ALL


@pytest.mark.parametrize("lines", [[START], [START, WEEKLY, "STATUS:CANCELLED"]])
@pytest.mark.parametrize("uid", ["speech", "other"])
def test_a_file_dropped_in_the_folder_only_suggests_it(home, bring, lines, uid):
    (home.folder.calendar / "mail.ics").write_bytes(message("CANCEL", *lines, sequence=2, uid=uid).encode())
    [problem] = home.session("Dana").look().calendar_problems()
    assert "cancels “Speech therapy”" in problem and days(home) == ALL
    assert "therapy" in home.session("Dana").look().calendar_export().decode()


def test_a_secret_event_is_not_named(home, bring):
    [step] = home.ask("add a surprise party on May 30 at 3pm, keep it secret from Mia", by="Dana").steps
    if step.outcome == "waiting":
        home.approve(step.id, by="Dana")
    notice = message("CANCEL", uid=sessions(home)[-1].uid)
    assert "party" not in bring(notice, by="Mia").model_dump_json().lower()
    done = bring(notice)
    assert "party" not in done.result.text + str(done.preview) and days(home) == ALL
    again = bring(notice.replace("Speech therapy", "Surprise party"))
    assert "party" not in str([done.as_json(), again.as_json()]).lower()
    assert "party" not in str(home.log.entries("Mia")).lower()
