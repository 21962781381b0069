"""Answers that were given while the asker was elsewhere, for the conversation in which they asked."""

from collections.abc import Iterable

from homebase.agent.replies.reply import Passage
from homebase.agent.replies.rulings import was_withdrawn, with_yeses
from homebase.authority.steps import Step
from homebase.home import Home


def late_answers(home: Home, person: str, asked: Iterable[str]) -> dict[str, list[Passage]]:
    """What to say about each of these steps that no longer waits. It may be nothing."""
    ids, answers = sorted(asked, key=int), dict[str, list[Passage]]()
    for step_id in ids:
        step = _as_edited(home, step_id)
        if step.outcome in ("waiting", "held", "running"):
            continue
        known = was_withdrawn(step) or (step.id != step_id and step.id in ids)
        steps = [] if known else [step, *home.dependants(step)]
        visible = (one.seen_by(person, home.household.adults) for one in steps)
        answers[step_id] = [with_yeses(one, home.describe(one, person)) for one in visible]
    return answers


def _as_edited(home: Home, step_id: str) -> Step:
    step = home.step(step_id)
    return _as_edited(home, step.replaced_by) if step.replaced_by else step
