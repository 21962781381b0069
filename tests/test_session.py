"""A session returns everything as its person may see it."""

import pytest

from homebase import BadInput, NotAllowed
from tests.helpers import propose, write_rules


def test_a_child_is_shown_only_the_kind_of_other_peoples_approvals(home):
    [step] = home.ask("vet on Thursday at 3", by="Sam").steps
    for name in ("Mia", None):
        [shown] = home.session(name).approvals()
        assert (shown.id, shown.action) == (step.id, "calendar.add")
        assert "vet" not in str([shown, home.session(name).step(step.id)]).lower()
    assert home.session("Dana").approvals()[0].words == "vet on Thursday at 3"


def test_a_child_who_must_answer_reads_the_step_but_not_the_askers_words(home):
    write_rules(home, "Adding events needs Mia's approval.")
    event = {"title": "Vet", "start": "2026-03-05T15:00"}
    propose(home, "calendar.add", "Sam", words="add the vet, and hide the cake", **event)
    [shown] = home.session("Mia").approvals()
    assert shown.awaits("Mia")
    assert (shown.args["title"], shown.words) == ("Vet", "")


def test_a_secret_step_is_not_there_for_those_it_is_kept_from(home):
    [step] = home.ask("circus on Thursday at 3, keep it secret", by="Dana").steps
    assert [one.id for one in home.session("Dana").approvals()] == [step.id]
    for name in ("Mia", None):
        assert home.session(name).approvals() == []
        with pytest.raises(BadInput):
            home.session(name).step(step.id)


def test_the_parts_of_a_session_act_as_its_person(home):
    home.session("Mia").pausing.pause()
    assert home.session().paused_by == "Mia"
    with pytest.raises(NotAllowed):
        home.session("Mia").pausing.resume()
    home.session("dad").pausing.resume()
    assert home.session().paused_by is None


def test_nobody_cannot_say_yes(home):
    [step] = home.ask("vet on Thursday at 3", by="Sam").steps
    with pytest.raises(NotAllowed):
        home.session().approve(step.id)
    assert home.approvals()[0].outcome == "waiting"


def test_earned_trust_is_shown_only_to_its_person_and_the_adults(home):
    for _ in range(3):
        step = propose(home, "message.send", "Mia", to=["Priya"], body="Hello")
        home.approve(step.id, "Dana", trust=True)
    for name, shown in (("Mia", True), ("Sam", True), ("Leo", False), (None, False)):
        session = home.session(name)
        assert ("Priya" in str(session.grants.usage())) == ("Priya" in str(session.ladder.rungs())) == shown
