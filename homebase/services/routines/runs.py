"""Running people's routines: each run is a fresh request, made as its author."""

import re
from dataclasses import replace
from datetime import datetime

from homebase.authority.steps import Proposal, Step
from homebase.common.errors import BadInput, NotAllowed
from homebase.common.records import Routine
from homebase.common.repeats import last_by
from homebase.common.times import instant, late_mark
from homebase.gate.gate import Gate
from homebase.gate.queue.intake import Request
from homebase.services.routines.tick import Tick, logger
from homebase.storage.secrets import thing

_THEN = {"ask": " (after a yes)", "suggest": " (left to a person)"}


class _CanNeverRun(BadInput):
    """An earlier reader made sense of the routine's words, and this one does not."""


def _plan(gate: Gate, request: Request, words: str, at: datetime) -> tuple[list[Proposal], list[Step]]:
    """A run's plan and how the gate would take it. Raises BadInput if somebody would have to be asked."""
    from homebase.actions.resolving.context import Gap  # resolving takes 40 ms to load
    from homebase.agent.routine_requests import Unreadable, plan_run

    try:
        plan = plan_run(words, gate.look(request.person).as_of(at))
    except Unreadable as obstacle:
        raise _CanNeverRun(str(obstacle)) from None
    except (Gap, NotAllowed) as obstacle:
        raise BadInput(str(obstacle)) from None
    steps = gate.intake.rehearse(plan, request, at)
    for step in steps:
        if step.missing:
            raise BadInput(f"A routine can't stop to ask “{step.question}”")
    return plan, steps


def rehearse_routine(gate: Gate, person: str, words: str, at: datetime) -> list[str]:
    """What a new routine would do on its first run. Raises BadInput if that run would come to nothing."""
    _, steps = _plan(gate, Request(person, "routine", words), words, at)
    for step in steps:
        if step.verdict == "refuse":
            raise BadInput(step.because)
    return ["\n".join((step.summary + _THEN.get(step.verdict or "", ""), *step.unabridged)) for step in steps]


def run_routines(tick: Tick) -> None:
    for routine in tick.store.routines.every():
        with tick.deferring_errors():
            if due := _due(routine, tick):
                _run(routine, due, tick)


def _due(routine: Routine, tick: Tick) -> datetime | None:
    """The latest time that has come. It stands for any earlier ones that were missed."""
    if routine.paused_by:
        return None
    due = last_by(routine.repeat, instant(routine.start, tick.household.zone), tick.now)
    if due is None or due <= routine.since:
        return None
    return None if tick.would_disturb(due) or tick.has_run(_job(routine), due.date()) else due


def _job(routine: Routine) -> str:
    return f"routine {routine.id}"


def _run(routine: Routine, due: datetime, tick: Tick) -> None:
    late = late_mark(due, tick.now)
    request = Request(routine.person, "routine", f"Routine {routine.id}{late}: {routine.request}")
    plan, problem = list[Proposal](), None
    try:
        if tick.has_since("restored", due):  # a message that may have gone is never repeated
            raise BadInput("The home was restored from a backup, and this may have run before that.")
        plan, _ = _plan(tick.gate, request, routine.request, tick.now)
        held = [one.id for one in tick.store.secrets.every() if thing("routine", routine.id) in one.things]
        plan = [one.model_copy(update={"kept_with": held}) for one in plan]
        plan = tick.gate.intake.judged([_marked_late(one, late, tick) for one in plan], request)
    except BadInput as error:
        problem = error
    with tick.store.db.transaction():
        if tick.store.routines.get(routine.id) != routine:  # paused or removed while it was being read
            return
        with tick.claim(_job(routine), due.date()) as mine:
            if not mine:
                return
            if not tick.household.member(routine.person):
                tick.store.routines.put(replace(routine, paused_by="Homebase"))
                gone = f"{routine.person} is no longer in the household, so I have paused it."
                _give_up(request, gone, tick.household.adults, tick)
            elif isinstance(problem, _CanNeverRun):
                tick.store.routines.put(replace(routine, paused_by="Homebase"))
                again = f"{problem} I have paused it. Remove it, and ask for it again in other words."
                _give_up(request, again, (routine.person,), tick)
            elif problem:
                _give_up(request, str(problem), (routine.person,), tick)
            else:
                tick.gate.intake.queue(plan, request)
    logger.info("Routine %s came due for %s.", routine.id, routine.person)


def _marked_late(proposal: Proposal, late: str, tick: Tick) -> Proposal:
    """A member who is told something late learns when it was meant for. Outsiders get only the words."""
    args = proposal.args
    if not proposal.declared.sends or not all(map(tick.household.member, args["to"])):
        return proposal
    return proposal.model_copy(update={"args": args | {"body": args["body"] + late}})


def ran_late(step: Step) -> bool:
    return bool(re.match(r"Routine \d+ \(late", step.words))


def _give_up(request: Request, because: str, readers: tuple[str, ...], tick: Tick) -> None:
    tick.store.log.append(
        "routine",
        tick.now,
        person=request.person,
        origin="routine",
        words=request.words,
        because=because,
        summary=f"“{request.words}” could not run.",
    )
    for reader in readers:
        tick.store.news.add(reader, text=f"{request.words}\nIt could not run. {because}")
