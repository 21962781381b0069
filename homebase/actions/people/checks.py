"""What the gate asks about a child's "can I…?": what it would be as an event, and as a purchase."""

import re
from dataclasses import replace
from datetime import datetime
from typing import Any

from homebase.actions.orders import ORDER_ITEM, ORDERS
from homebase.actions.toolkit.checks import Checks, checks_of
from homebase.actions.toolkit.tool import Call
from homebase.authority.facts import Facts
from homebase.common.text import fold
from homebase.common.times import DAY, HOUR
from homebase.declarations import Action

_BUYING = re.compile(r"\b(?:buy|order|purchase|spend (?!the (?:night|day|weekend))|pay)")


class PermissionChecks(Checks):
    def facts(self, action: Action, facts: Facts, args: dict[str, Any], call: Call) -> Facts:
        """An adult needs nobody's permission, so the rules about events and money are given nothing."""
        if call.person in call.household.adults:
            return replace(facts, amount=None)
        what, start = args.get("what") or "something", args.get("start") and call.local(args["start"])
        span = ((start, start + (HOUR if isinstance(start, datetime) else DAY)),) if start else ()
        facts = replace(facts, title=what, occurrences=span)
        if facts.amount is None and not _BUYING.search(fold(what)):
            return facts
        as_an_order = checks_of(ORDERS).facts(ORDER_ITEM, facts, {"item": what}, call)
        return replace(facts, item=what, spending=as_an_order.spending)
