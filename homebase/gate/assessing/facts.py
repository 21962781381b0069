"""From a step's arguments to the facts that the house rules look at, and to concerns about it."""

from dataclasses import replace
from typing import Any

from homebase.actions.calendar import CALENDAR
from homebase.actions.toolkit.checks import checks_of, paths_in
from homebase.actions.toolkit.tool import Call
from homebase.authority.facts import Facts
from homebase.authority.steps import Concern, Step
from homebase.catalogue import CATALOGUE
from homebase.common.list_names import list_named
from homebase.common.times import instant


def facts_of(name: str, args: dict[str, Any], call: Call) -> Facts:
    """`args` are parsed values. Any may be absent, and what they name need not exist.

    An argument means the same in every action that has it, so the rules can look at a new action's.
    """
    action = CATALOGUE[name]
    delivery = instant(args["at"], call.household.zone) if args.get("at") else call.now
    facts = Facts(
        action=name,
        person=call.person,
        now=max(delivery, call.now),
        recipients=tuple(args.get("to") or args.get("people") or ()),
        paths=tuple(map(call.file_store.resolve, paths_in(args))),
        title=args.get("title") or args.get("event"),
        item=args.get("item") or args.get("dish"),
        key=args.get("key"),
        assignee=args.get("assignee"),
        amount=args.get("amount"),
        new_title=args.get("new_title"),
        list_name=list_named(args.get("list")),
    )
    return facts if action.reads else checks_of(action.domain).facts(action, facts, args, call)


def as_asked(facts: Facts, step: Step, call: Call) -> Facts:
    """The readers of a child's request itself: a child who is named to approve it reads it when it is made.

    An event counts from then too, so that a parent can still say yes to it late in the evening.
    """
    if step.person in call.household.adults:
        return facts
    asked_at = instant(step.created_at, call.household.zone)
    read_at = facts.read_at if facts.readers else ()
    if CATALOGUE[facts.action].domain is CALENDAR:
        read_at = (asked_at, *(moment for moment in read_at if moment > call.now))
    named = (name for need in step.named for name in need.approvers)
    children = [name for name in named if name not in (step.person, *call.household.adults)]
    return replace(
        facts,
        readers=tuple(dict.fromkeys([*facts.readers, *children])),
        read_at=tuple(dict.fromkeys([*read_at, asked_at])) if children else read_at,
        vetters=() if children else facts.vetters,
    )


def concerns_about(step: Step, facts: Facts, call: Call) -> list[Concern]:
    """What Homebase knows that the person may have forgotten, less what they have already answered."""
    if step.declared.reads:
        return []
    checks = checks_of(step.declared.domain)
    found = checks.concerns(step, facts, call) if step.origin != "hand" or checks.warns_the_hand else ()
    doubts = [Concern(kind="doubt", fact=step.doubt)] if step.doubt else []
    return [concern for concern in (*doubts, *found) if concern.kind not in step.heard]
