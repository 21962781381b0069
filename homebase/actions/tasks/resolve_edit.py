"""Resolving a change to a task: which one, who has it next, and its new time."""

import re
from contextlib import suppress
from dataclasses import replace
from datetime import date, datetime
from typing import Any

from homebase.actions.resolving import times
from homebase.actions.resolving.context import Context, Gap, points_back, trimmed
from homebase.actions.resolving.conversation import Draft, Option
from homebase.actions.resolving.half_of_day import likeliest
from homebase.actions.resolving.who import lookup_names, people_in
from homebase.actions.tasks import ADD_TASK, EDIT_TASK
from homebase.actions.tasks.resolve import add_task, nearest_dose, owners_said, tasks_like, the_only
from homebase.authority.steps import Proposal
from homebase.common.matching import keywords
from homebase.common.records import Task
from homebase.common.repeats import FROM_DONE
from homebase.common.task_rounds import is_after, reminder_time
from homebase.common.text import capitalised, fold, listed
from homebase.common.times import DAY, HOUR, WEEK, Moment, after, day_of, say_moment, say_time
from homebase.dates import UnclearWhen, When

_SNOOZING = re.compile(r"\b(sn[oz]+e|later|again)")
_POSTPONING = re.compile(r"\b(sn[oz]+e|push|postpon|delay|bump|wait|extend|put\b.* off|hold off|slip|back\b)")
_EARLIER = re.compile(r"\b(earlier|sooner|(bring|pull|move)\b.* (up|forwards?))\b")
_RELATIVE = re.compile(r"(?i)\b(same|following|next day|(before|after)( that)?$)")
_A_WEEKDAY = re.compile(r"(?:(?:to|until|till?) )?(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*")
_UNTIL = re.compile(r"(?i)^(?:not )?(?:until|un?till?|'?till?)\b\s*")
_FOR_GOOD = re.compile(r"\b(from (now|here) on|going forward|for good|always|permanently|every time)\b")
_RESETTING = re.compile(r"\b(change|make|set|switch|update|should be|now)\b")
_THIS_TIME = re.compile(r"\b(this (time|once|week)|just|only)\b")
_TAKING_TURNS = re.compile(r"\b(turns?|rotat\w+|alternat\w+|share|split|trade off|switch off)\b")
_NOBODY = re.compile(r"(any|no|every|some) ?(one|body)|whoever")
_NO_DATE = re.compile(r"(?i)(?:to )?(no (due )?date|no deadline|whenever|some ?day)")
_ALL_OF_THEM = re.compile(
    r"(?:all (?:of )?)?(?:my|the|our|\w+'s)? ?(?:today'?s )?(?P<late>overdue |late )?"
    r"(?:chores|tasks|reminders|to.?dos|jobs|stuff)"
    r"|everything(?P<overdue> overdue)?(?: today)?"
)
_SURELY, _PERHAPS = 0.6, 0.3  # how much of the words a title must hold
_ADD_IT = 0  # in place of a task's number


def edit_task(draft: Draft, context: Context) -> list[Proposal]:
    if _ADD_IT in draft.chosen.get("title", []):
        draft.intent = ADD_TASK.name
        del draft.chosen["title"]
        return add_task(draft, context)
    wording = fold(draft.text)
    for words in (*draft.every("title"), *draft.every("new_title")):
        wording = wording.replace(fold(words), "|")
    context.args["title"] = trimmed(draft.get("title") or "", "the|my") or None
    owners = _new_owners(draft, wording, context)
    tasks = _tasks_meant(draft, owners, wording, context)
    draft.chosen["title"] = [task.id for task in tasks]
    context.args["title"] = context.focus.task = tasks[0].title
    context.ledger.note("Task", listed(task.title for task in tasks), "the lists")
    proposals = []
    for task in tasks:
        own = draft.model_copy(deep=True) if task is not tasks[-1] else draft  # each counts from its own time
        change = _who(task, owners, draft, wording) | _when(task, own, wording, context)
        if new_title := capitalised(context.proper_names(trimmed(draft.get("new_title") or ""))):
            change["new_title"] = context.focus.task = new_title
        if not change:
            raise Gap("when", f"When should “{task.title}” be due? Or tell me its new name, or who gets it.")
        proposals.append(context.propose(EDIT_TASK.name, title=task.title, id=task.id, **change))
    return proposals


def _new_owners(draft: Draft, wording: str, context: Context) -> list[str]:
    said = [words for words in draft.every("who") if not _NOBODY.fullmatch(fold(trimmed(words)))]
    names = people_in(draft, "who", owners_said(said, draft, context), context)
    if outsiders := [name for name in names if not context.household.member(name)]:
        raise Gap("who", f"Only the household has tasks, not {listed(outsiders)}. Who should have it?")
    if (said and not names) or (names[1:] and not _TAKING_TURNS.search(wording)):
        raise Gap("who", "A task is one person’s, unless people take turns. Who should have it?")
    return names


def _who(task: Task, owners: list[str], draft: Draft, wording: str) -> dict[str, Any]:
    if owners[1:]:
        return {"rotate": owners}
    if owners:
        return {"assignee": owners[0]} | (
            {"clear": ["rotate"]} if task.rotate and _FOR_GOOD.search(wording) else {}
        )
    return {"clear": ["assignee"]} if draft.every("who") else {}


def _tasks_meant(draft: Draft, owners: list[str], wording: str, context: Context) -> list[Task]:
    chosen = [task for task in context.tasks if task.id in draft.chosen.get("title", [])]
    said = draft.every("title") or [""]
    if chosen and len(said) == 1:
        return chosen
    found: list[Task] = []
    for words in said:
        if every := _ALL_OF_THEM.fullmatch(fold(trimmed(words))):
            found += _all_due(words, bool(every["late"] or every["overdue"]), context)
            continue
        fitting = (
            _spoken_of(context)
            if points_back(words) or not keywords(words)
            else _named(words, owners, context)
        )
        fitting = [task for task in fitting if task in chosen] or fitting
        fitting = [task for task in fitting if task.assignee not in owners] or fitting
        fitting = [task for task in fitting if task.assignee == context.person] or fitting
        found.append(the_only(nearest_dose(fitting, context) if _POSTPONING.search(wording) else fitting))
    return list(dict.fromkeys(found))


def _whose(words: str, context: Context) -> list[str]:
    return [name for one in re.findall(r"(\w+)['’]s\b", words) for name in lookup_names(one, context)]


def _named(words: str, owners: list[str], context: Context) -> list[Task]:
    theirs = [task for task in context.tasks if task.assignee in _whose(words, context)]
    found = tasks_like(re.sub(r"\w+['’]s\b", "", words), theirs, context, _SURELY)
    if found := found or tasks_like(words, context.tasks, context, _SURELY):
        return found
    missing = f"I can't find an open task like “{trimmed(words, 'the|my')}”."
    if near := tasks_like(words, context.tasks, context, _PERHAPS):
        options = [Option(label=task.title, value=task.id) for task in near]
        raise Gap("title", f"{missing} Do you mean {listed((f'“{t.title}”' for t in near), 'or')}?", options)
    if len(owners) == 1:
        add = Option(label="add it", value=_ADD_IT)
        raise Gap("title", f"{missing} Shall I add it for {owners[0]}?", [add])
    raise Gap("title", f"{missing} Which one do you mean?")


def _spoken_of(context: Context) -> list[Task]:
    """ "That" is the task just talked about, or the reminder that has just come."""
    now = context.lookup.now
    talked_of = [task for task in context.tasks if task.title == context.focus.task]
    own = (context.person, *([None] if context.person in context.household.adults else []))
    come = {
        task: at
        for task in context.tasks
        if task.due and task.assignee in own
        if now - (HOUR if talked_of else DAY)
        <= (at := reminder_time(task.due, context.household.zone))
        <= now
    }
    found = [*talked_of, *(task for task, at in come.items() if at == max(come.values()))]
    if not found:
        raise Gap("title", "Which task do you mean?")
    return list(dict.fromkeys(found))


def _all_due(words: str, only_late: bool, context: Context) -> list[Task]:
    """ "My chores" are those that are due by today."""
    owners = _whose(words, context) or [context.person or ""]
    last = context.lookup.now.date() - DAY * only_late
    found = [
        task for task in context.tasks if task.assignee in owners and task.due and day_of(task.due) <= last
    ]
    if not found:
        raise Gap("title", f"Nothing is {'overdue' if only_late else 'due today'}. Which task do you mean?")
    return found


def _when(task: Task, draft: Draft, wording: str, context: Context) -> dict[str, Any]:
    now, words = context.lookup.now, trimmed(draft.get("when") or "")
    if _NO_DATE.fullmatch(words):
        return {"clear": ["due"]}
    postponing = bool(_POSTPONING.search(wording) or _UNTIL.match(words))
    old_day = max(day_of(task.due or now), now.date())
    if words:
        draft.slots["when"] = [_UNTIL.sub("to ", words)]
    anchor = old_day if postponing or _RELATIVE.search(words) else None
    when = times.settle(draft, context, anchor=anchor, several=True)
    if when == When() and _SNOOZING.search(wording) and not (draft.every("who") or draft.every("new_title")):
        context.ledger.assume("Snooze", "1 hour", "saying how long")
        when = When(shift=HOUR)
    if when == When():
        return {}
    if when.other_times:
        draft.when = None
        raise Gap("when", "A task is due at one time of day; add another for the rest. Which time?")
    if (
        when.time
        and when.day == old_day + WEEK
        and f"{old_day:%a}".lower() in fold(words)
        and "next" not in fold(words)
    ):
        when = replace(when, day=old_day)  # Friday's task, "to 5pm Friday"
    elif postponing and when.day and when.day < old_day and _A_WEEKDAY.fullmatch(fold(words)):
        when = replace(when, day=when.day + WEEK)  # Friday's task, pushed "to Monday"
    if when.repeat:
        when = _from_its_day(when, words, old_day, context)

    hour_only = when.time and not (when.day or postponing or _THIS_TIME.search(wording))
    for_good = _FOR_GOOD.search(wording) or (hour_only and _RESETTING.search(wording))
    due = _new_due(task, when, wording, postponing, context)
    if not when.repeat and day_of(due) < now.date():
        draft.when = None
        raise Gap("when", f"{say_moment(due, now.date())} has passed. When should it be due?")
    repeat = when.repeat and when.repeat + FROM_DONE * when.from_done
    if task.repeat and not repeat and for_good:
        repeat = times.following(task.repeat, day_of(due)) if when.day else task.repeat
    elif task.repeat and not repeat:
        context.ledger.assume("Repeat", "this time only", "saying “from now on”")
    clock = due.time() if isinstance(due, datetime) else None
    # It is resolved again after a yes or a correction, and must not move a second time.
    draft.when = When(
        day=day_of(due),
        time=clock,
        repeat=repeat and repeat.removesuffix(FROM_DONE),
        from_done=FROM_DONE in (repeat or ""),
    )
    change = {"due": due, "repeat": repeat, "follows": None if repeat else times.event_followed(draft)}
    if clock and isinstance(usual := task.usual or task.due, datetime) and (repeat or not task.repeat):
        renamed = task.title.replace(f" ({say_time(usual)})", f" ({say_time(clock)})")
        change["new_title"] = renamed if renamed != task.title else None
    return change


def _from_its_day(when: When, words: str, day: date, context: Context) -> When:
    """ "Weekly", of a task that is due on Friday, is every Friday."""
    with suppress(UnclearWhen):
        if (counted := times.read(f"{words} starting {day}", context)).day == day and counted.repeat:
            return counted
    return when


def _new_due(task: Task, when: When, wording: str, postponing: bool, context: Context) -> Moment:
    """What the words leave out stays as it was."""
    now, old = context.lookup.now, task.due
    day = max(day_of(old or now), now.date())
    if (shift := when.shift or when.duration) and not (when.day or when.time):
        shift = -abs(shift) if _EARLIER.search(wording) else shift
        if shift % DAY:
            origin = reminder_time(old, context.household.zone) if old else now
            return after(origin if is_after(origin, now) else now.replace(second=0), shift)
        when = When(day=day + shift)
    if when.period:
        when = replace(
            when,
            day=when.last_day if re.search(r"\bby\b", wording) else when.day,
            last_day=None,
            period=False,
        )
    if isinstance(old, datetime) and not when.all_day:
        fits = when.part is None or when.part[0] <= old.time() <= when.part[1]
        if when.time and (when.day or day > now.date() or not postponing):
            when = times.nearest_to(when, old.time())
        elif when.day and not when.time and fits and datetime.combine(when.day, old.time(), now.tzinfo) > now:
            when = replace(when, time=old.time())
    if not when.day and (day > now.date() or (task.repeat and not postponing)):
        when = replace(when, day=day)
    if (due := times.moment(likeliest(when, task.title, context, errand=True), context)) is None:
        raise Gap("when", f"When should “{task.title}” be due?")
    return due
