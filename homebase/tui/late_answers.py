"""Finding which of a person's waiting steps others have since answered, to say so in their conversation."""

from collections.abc import Iterable
from typing import NamedTuple

from homebase.agent.replies.reply import Passage
from homebase.agent.replies.step_wording import was_withdrawn, with_yeses
from homebase.authority.steps import Step
from homebase.session import Session


class Answer(NamedTuple):
    step: Step
    passage: Passage


def late_answers(session: Session, asked: Iterable[str]) -> dict[str, list[Answer]]:
    """What to say about each of these steps that no longer waits. It may be nothing."""
    ids, answers = sorted(asked, key=int), dict[str, list[Answer]]()
    for step_id in ids:
        step = _as_edited(session, step_id)
        if step is None or was_withdrawn(step) or (step.id != step_id and step.id in ids):
            answers[step_id] = []
        elif step.outcome not in ("waiting", "held", "running"):
            # Someone who asked for the same thing may have hung steps of their own on it.
            own = (one for one in (step, *session.dependants(step)) if one.person == session.person)
            answers[step_id] = [Answer(one, with_yeses(one, session.describe(one))) for one in own]
    return answers


def _as_edited(session: Session, step_id: str) -> Step | None:
    """The step, or the last one that took its place."""
    step = session.find_step(step_id)
    return _as_edited(session, step.replaced_by) if step and step.replaced_by else step
