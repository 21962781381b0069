"""Looking for clashes: someone at two events, or a driver needed in two places."""

from homebase.actions.calendar import FIND_CLASHES, FindClashes
from homebase.actions.calendar.periods import (
    at_most,
    people_called,
    require_the_listing,
    say_period,
    searched_stretch,
    unchecked,
)
from homebase.actions.toolkit.tool import ActingTool, Call
from homebase.authority.steps import Preview, Result
from homebase.common.text import listed
from homebase.common.times import WEEK
from homebase.household.driving import conflicts, say_conflict
from homebase.household.event_people import going_to


class ListClashes(ActingTool[FindClashes]):
    def complete(self, args: FindClashes, call: Call) -> FindClashes:
        return args.model_copy(update={"people": people_called(args.people, call)})

    def preview(self, args: FindClashes, call: Call) -> Preview:
        require_the_listing(FIND_CLASHES, call)
        searched_stretch(args, 2 * WEEK, call)
        return Preview(summary="look for clashes on the calendar")

    def run(self, args: FindClashes, call: Call) -> Result:
        household, (start, end) = call.household, searched_stretch(args, 2 * WEEK, call)
        unowned = [name for name in household.adults if name in (args.people or [call.person or ""])]
        lines = [
            say_conflict(found, household, call.now.date())
            for found in conflicts(call.view.events(start, end), household, unowned)
            if not args.people
            or found.clash.name in args.people
            or (
                found.clash.driving
                and any(set(going_to(one, household)) & set(args.people) for one in found[:2])
            )
        ]
        period, problems = say_period(start, end, call), unchecked(call)
        period = f"for {listed(args.people)}, {period.removeprefix('for ')}" if args.people else period
        if not lines:
            return Result(
                text=f"{'I found' if problems else 'There are'} no clashes {period}.", lines=problems
            )
        count = f"{len(lines)} clashes" if lines[1:] else "One clash"
        return Result(text=f"{count} {period}:", lines=(*at_most(lines), *problems))
