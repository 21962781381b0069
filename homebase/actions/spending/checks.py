"""What the gate asks about a record of spending: whether somebody has already made it."""

from collections.abc import Iterator

from homebase.actions.spending import ADD_SPENDING, LIST_SPENDING, AddSpending
from homebase.actions.toolkit.checks import Checks
from homebase.actions.toolkit.tool import Call
from homebase.authority.facts import Facts
from homebase.authority.steps import Concern, Step
from homebase.common.matching import keywords
from homebase.common.times import DAY, day_of


class SpendingChecks(Checks):
    def concerns(self, step: Step, facts: Facts, call: Call) -> Iterator[Concern]:
        args = step.parsed_args()
        if not isinstance(args, AddSpending):
            return
        day, words = day_of(args.day or call.now), set(keywords(args.what))
        for one in call.view.purchases(day, day + DAY):
            is_alike = one.amount == args.amount and not words.isdisjoint(keywords(one.what))
            if one.expense and is_alike and call.may(LIST_SPENDING):
                who, money = "you" if one.person == call.person else one.person, call.household.money
                fact = f"{who} already recorded {money(one.amount)} on {one.what} that day"
                yield Concern(kind="recorded", fact=fact)
                return

    def adds_up(self, step: Step) -> bool:
        return step.declared is ADD_SPENDING
