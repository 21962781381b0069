"""Telling people what came of steps that nobody watched."""

from dataclasses import replace

from homebase.agent.replies.step_wording import describe
from homebase.authority.steps import Step
from homebase.catalogue import CATALOGUE
from homebase.gate.queue.timing import is_run_of_a_routine
from homebase.services.routines.runs import ran_late
from homebase.services.routines.stock import is_stale_shortage
from homebase.services.routines.tick import Tick


def tell_news(tick: Tick) -> None:
    for item in tick.store.news.untold():
        step = tick.gate.steps.get(item.step) if item.step else None
        # The answer to "every day at 7 tell me what's on" is wanted at 7, quiet or not.
        timed = step is not None and _was_asked_for(step)
        if tick.is_quiet() and not timed:
            continue
        body, link = _report(step, tick) if step else (item.text, None)
        with tick.store.db.transaction():
            if tick.store.news.take(item) and body and not is_stale_shortage(body, tick):
                tick.tell(item.person, body, link, timed=timed)


def _was_asked_for(step: Step) -> bool:
    return is_run_of_a_routine(step) and (_is_answer(step) or step.outcome == "suggested")


def _is_answer(step: Step) -> bool:
    return step.outcome == "done" and CATALOGUE[step.action].reads


def _report(step: Step, tick: Tick) -> tuple[str | None, str | None]:
    """The notice and its link. A routine that simply did its job on time is no news."""
    passage = describe(step, step.person, tick.household.adults)
    worth_telling = _is_answer(step) or passage.link or ran_late(step)
    if step.outcome in ("done", "undone") and not worth_telling:
        return None, None
    said = str(replace(passage, link=None, closing=None))  # nobody can answer a question from the inbox
    return f"{step.words}\n{said}" if step.origin == "routine" else said, passage.link
