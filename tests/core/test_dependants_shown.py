"""Whoever answers a request hears of the steps that hung on it, as far as they may see them."""

from tests.helpers import propose, state
from tests.scripted_planner import sure

PIANO = "put piano on the calendar Friday at 4"


def test_a_childs_typed_yes_does_not_show_a_parents_message(home, planner_reads):
    text = planner_reads(
        sure("calendar.add+ask: put [title piano] on the calendar [when Friday at 4]"),
        sure("defer: if [who Mia] agrees,"),
        sure("message.send: and tell [to Sam] [body it's booked and costs $900]"),
    )
    home.ask(text, "Dana")
    [event] = home.approvals()
    home.approve(event.id, "Dana")
    home.ask(PIANO, "Mia", conversation="hers")
    reply = home.ask("yes", "Mia", conversation="hers")
    assert "$900" in dict(state(home)["inboxes"])["Sam"]
    assert "Added “Piano”" in reply.text and "$900" not in reply.text
    assert "$900" not in home.ask("why?", "Mia", conversation="hers").text


def test_a_private_step_that_was_done_is_not_said_to_have_failed(home):
    step = propose(home, "task.add", "Dana", title="Call the lawyer")
    said = home.session("Mia").describe(step.seen_by("Mia", home.session().household.adults))
    assert (said.tone, said.text) == ("done", "Done: add tasks (private).")
