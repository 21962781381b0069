"""Tasks, events, drafts and notes that put words before someone else meet the rules about messages."""

import pytest

from tests.helpers import add_event, changes, propose, state, write_rules

CURFEW = "On school nights, the kids don't text anyone after 8:30pm, except Mom and Dad."
ADULTS_ONLY = "Only adults may message Priya."


def links(home, person):
    return [message.link for message in home.session(person).look().messages() if message.link]


def test_a_reminder_is_no_way_round_the_curfew(sample_home, clock):
    clock.set("2026-03-02T21:05")
    before = state(sample_home)
    reply = sample_home.ask("remind Leo to meet me in the kitchen", by="Mia")
    assert [step.outcome for step in reply.steps] == ["refused"]
    assert "counts as a message to Leo" in reply.text
    assert changes(before, sample_home) == {}


@pytest.mark.parametrize(
    ("now", "by", "task", "outcome"),
    [
        ("16:00", "Mia", {"assignee": "Leo", "due": "2026-03-02T21:05"}, "refused"),
        ("16:00", "Mia", {"assignee": "Leo", "due": "2026-03-06T21:05"}, "done"),
        ("16:00", "Mia", {"assignee": "Leo", "due": "2026-03-06T21:05", "repeat": "FREQ=DAILY"}, "refused"),
        ("16:00", "Mia", {"assignee": "Leo", "due": "2026-03-06T21:05", "repeat": "FREQ=WEEKLY"}, "done"),
        ("16:00", "Mia", {"assignee": "Leo"}, "done"),
        ("21:05", "Mia", {"assignee": "Leo", "due": "2026-03-03T16:00"}, "refused"),  # he can read it now
        ("21:05", "Mia", {"assignee": "Mia"}, "done"),
        ("21:05", "Mia", {"assignee": "Sam"}, "done"),
        ("21:05", "Mia", {}, "waiting"),
        ("21:05", "Dana", {"assignee": "Leo"}, "done"),
    ],
)
@pytest.mark.parametrize("origin", ["planner", "hand"])
def test_a_task_is_judged_when_its_words_arrive(home, clock, now, by, task, outcome, origin):
    write_rules(home, CURFEW)
    clock.set(f"2026-03-02T{now}")
    assert propose(home, "task.add", by, origin=origin, title="Meet me", **task).outcome == outcome


def test_a_parent_can_plan_chores_outside_the_hours_for_messages(home, clock):
    write_rules(home, "No messages after 9pm.", "No messages before 10am.")
    clock.set("2026-03-02T22:00")
    for due, outcome in (
        ("2026-03-03", "done"),
        ("2026-03-03T17:00", "done"),
        ("2026-03-03T22:00", "refused"),
    ):
        assert propose(home, "task.add", "Dana", title="Bins", assignee="Leo", due=due).outcome == outcome


def test_a_required_yes_carries_over_and_an_allowance_does_not(home):
    write_rules(home, "Ask Sam before messaging Leo.", "Homebase may message Mia without asking.")
    assert propose(home, "task.add", "Mia", title="Meet me", assignee="Leo").approvers == ["Sam"]
    event = {"title": "Meet me", "start": "2026-03-03T16:00", "people": ["Mia"]}
    assert propose(home, "calendar.add", "Leo", **event).outcome == "waiting"


@pytest.mark.parametrize("due", [{}, {"due": "2026-03-02T10:01"}])
def test_a_childs_task_for_nobody_reaches_everyone_so_an_adult_reads_it_first(home, due):
    write_rules(home, "Leo can't text anyone.")
    step = propose(home, "task.add", "Leo", title="Come up", **due)
    assert (step.outcome, step.approvers) == ("waiting", ["Dana", "Sam"])
    assert home.approve(step.id, "Dana").outcome == "done"


def test_reopening_a_task_is_no_message(home):
    step = propose(home, "task.done", "Dana", title="Feed Biscuit")
    write_rules(home, "Don't message Mia.")
    assert home.undo(step.id, "Dana").outcome == "undone"


@pytest.mark.parametrize("event", [{"title": "Meet me", "people": ["Leo"]}, {"title": "Leo, meet me"}])
def test_a_childs_event_is_a_message_to_the_children_on_it(home, clock, event):
    write_rules(home, CURFEW, "Kids can add events on their own.")
    assert propose(home, "calendar.add", "Mia", start="2026-03-02T21:30", **event).outcome == "waiting"
    assert propose(home, "calendar.add", "Mia", start="2026-03-02T16:00", **event).outcome == "done"
    clock.set("2026-03-02T21:05")
    assert propose(home, "calendar.add", "Mia", start="2026-03-03T16:00", **event).outcome == "waiting"


def test_a_parent_can_approve_a_childs_event_during_the_curfew(home, clock):
    write_rules(home, CURFEW)
    step = propose(home, "calendar.add", "Mia", title="Movie", start="2026-03-07T16:00", people=["Leo"])
    clock.set("2026-03-02T21:05")
    assert home.approve(step.id, "Dana").outcome == "done"


def test_asking_for_another_childs_yes_is_a_message_to_them(home, clock):
    write_rules(home, CURFEW)
    [early] = home.ask("tell Dad the film is on, but ask Leo first", by="Mia").steps
    clock.set("2026-03-02T21:05")
    [late] = home.ask("tell Dad meet me in the kitchen, but ask Leo first", by="Mia").steps
    assert (late.outcome, home.approve(early.id, "Leo").outcome) == ("refused", "done")


def test_an_event_sends_nothing_to_a_guest_outside_the_household(home):
    write_rules(home, ADULTS_ONLY)
    step = propose(home, "calendar.add", "Mia", title="Gym", start="2026-03-03T16:00", people=["Priya"])
    assert step.outcome == "waiting"


def test_a_routine_cannot_remind_during_the_curfew(home):
    write_rules(home, CURFEW)
    routine = {"request": "remind Leo to meet me", "repeat": "FREQ=DAILY", "start": "2026-03-02T21:05"}
    step = propose(home, "routine.add", "Mia", **routine)
    assert (step.outcome, CURFEW in step.because) == ("refused", True)


def test_a_child_gets_no_ready_draft_to_the_school(sample_home):
    words = "draft a note to the school saying I am ill today"
    assert [step.outcome for step in sample_home.ask(words, by="Mia").steps] == ["refused"]
    assert links(sample_home, "Mia") == []
    assert [step.outcome for step in sample_home.ask(words, by="Dana").steps] == ["done"]
    assert len(links(sample_home, "Dana")) == 1


def test_a_draft_waits_only_for_someone_elses_yes(home):
    write_rules(home, "Ask Sam before messaging Priya.")
    assert propose(home, "message.draft", "Sam", to=["Priya"], body="Hello").outcome == "done"
    step = propose(home, "message.draft", "Mia", to=["Priya"], body="Hello")
    assert (step.approvers, links(home, "Mia")) == (["Sam"], [])
    home.approve(step.id, "Sam")
    assert links(home, "Mia") == ["mailto:priya@example.org?body=Hello"]


def test_a_child_who_may_only_draft_gets_a_draft_with_no_link(home):
    write_rules(home, "Leo may draft but not send messages.")
    assert propose(home, "message.draft", "Leo", to=["Priya"], body="Hello").outcome == "done"
    assert [(message.state, message.link) for message in home.session("Leo").look().messages()] == [
        ("draft", None)
    ]


def test_the_note_about_a_cancelled_event_leaves_out_whom_the_asker_may_not_write_to(home):
    write_rules(home, ADULTS_ONLY)
    add_event(home, "Picnic", "2026-03-07T12:00", people=["Priya", "Tom"])
    result = propose(home, "calendar.cancel", "Mia", event="Picnic").result
    assert ("tom@" in result.link, "priya@" in result.link) == (True, False)
    assert "keeps me from drafting a note to Priya" in result.text
    assert "priya@" in propose(home, "calendar.cancel", "Sam", event="Picnic").result.link
