"""Setting up a routine. Each run is a request of its own, which `homebase.services.routines` makes."""

from datetime import datetime, time, timedelta
from typing import Any

from homebase.actions.routines import AddRoutine
from homebase.actions.toolkit.tool import ActingTool, Call
from homebase.actions.undo import UNDO
from homebase.authority.steps import Preview, Result, Reversal
from homebase.common.errors import BadInput, HomebaseError
from homebase.common.matching import spelling
from homebase.common.records import Routine
from homebase.common.repeats import first_after, say_schedule, skipping_no_month
from homebase.common.times import instant, say_day, say_moment

_USUAL_TIME = time(9)


class AddOneRoutine(ActingTool[AddRoutine]):
    def complete(self, args: AddRoutine, call: Call) -> AddRoutine:
        """Make `start` the first run that is still ahead."""
        start = args.start or call.now.date()
        if not isinstance(start, datetime):
            start = datetime.combine(start, _USUAL_TIME)
        start = instant(start, call.household.zone).replace(second=0, microsecond=0)
        repeat = skipping_no_month(args.repeat, start)
        first = first_after(repeat, start, call.now - timedelta(seconds=1))
        if first is None:
            raise BadInput("That repeat has no run left. Choose one that is still ahead.")
        return args.model_copy(update={"start": first, "repeat": repeat})

    def preview(self, args: AddRoutine, call: Call) -> Preview:
        first = self._first(args, call)
        when = say_schedule(args.repeat, first)
        each_time = call.rehearse_routine(call.sender, args.request, first)
        return Preview(
            summary=f"add the routine “{args.request}”, {when}, from {say_day(first, call.asked_on)}",
            details=(
                ("Request", args.request),
                ("Repeats", when),
                ("First run", say_moment(first, call.asked_on)),
                *(("First time" if number == 0 else "And", step) for number, step in enumerate(each_time)),
                ("Acts as", f"{call.sender}, under the rules of the day"),
            ),
        )

    def run(self, args: AddRoutine, call: Call) -> Result:
        first, since = self._first(args, call), call.now - timedelta(seconds=1)
        routine = Routine(0, call.sender, args.request, args.repeat, first.replace(tzinfo=None), since)
        said = f"“{args.request}”, {say_schedule(args.repeat, first)}"
        upcoming = first_after(args.repeat, first, since)
        if upcoming is None:
            raise HomebaseError("Its last run has already passed.")
        for other in call.store.routines.every():
            alike = other.person == routine.person and spelling(other.request) == spelling(routine.request)
            begun = instant(other.start, call.household.zone)
            if (
                alike
                and other.repeat == routine.repeat
                and first_after(other.repeat, begun, since) == upcoming
            ):
                paused = f" {other.paused_by} has paused it." if other.paused_by else ""
                return Result(text=f"That is already routine {other.id}: {said}.{paused}")
        number = call.store.routines.put(routine)
        return Result(
            text=f"Added routine {number}: {said}. It first runs on {say_day(upcoming, call.now.date())}.",
            data={"routine": number},
            reversal=Reversal(action=UNDO.name, args={}, memo={"id": number}),
        )

    def undo(self, memo: dict[str, Any], call: Call) -> None:
        if call.store.routines.get(memo["id"]) is None:
            raise HomebaseError("That routine has been removed since.")
        call.store.routines.remove(memo["id"])

    def _first(self, args: AddRoutine, call: Call) -> datetime:
        return instant(args.start or call.now, call.household.zone)
