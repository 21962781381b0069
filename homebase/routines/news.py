"""Telling people what came of steps that nobody watched."""

from dataclasses import replace

from homebase.actions import CATALOGUE
from homebase.agent.replies.voice import describe
from homebase.authority.steps import Step
from homebase.routines.stock import has_blown_over
from homebase.routines.sweep import Sweep


def tell_news(sweep: Sweep) -> None:
    for item in sweep.store.news.untold():
        step = sweep.gate.steps.get(item.step) if item.step else None
        # The answer to "every day at 7 tell me what's on" is wanted at 7, quiet or not.
        if sweep.is_quiet() and not (step and _is_answer(step)):
            continue
        body, link = _report(step, sweep) if step else (item.text, None)
        with sweep.store.db.transaction():
            if sweep.store.news.take(item) and body and not has_blown_over(body, sweep):
                sweep.tell(item.person, body, link)


def _is_answer(step: Step) -> bool:
    return step.outcome == "done" and CATALOGUE[step.action].reads


def _report(step: Step, sweep: Sweep) -> tuple[str | None, str | None]:
    """The notice and its link. A routine that simply did its job is no news."""
    passage = describe(step, step.person, sweep.household.adults)
    if step.outcome in ("done", "undone") and not (_is_answer(step) or passage.link):
        return None, None
    said = str(replace(passage, link=None, closing=None))  # nobody can answer a question from the inbox
    return f"{step.words}\n{said}" if step.origin == "routine" else said, passage.link
