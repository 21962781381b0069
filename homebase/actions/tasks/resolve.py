"""Resolving chores, to-dos and reminders."""

import re
from contextlib import suppress
from dataclasses import replace
from datetime import datetime

from homebase.actions.calendar import CALENDAR
from homebase.actions.messages import SEND_MESSAGE
from homebase.actions.messages.resolve import write_message
from homebase.actions.resolving import anchors, times
from homebase.actions.resolving.context import (
    Context,
    Gap,
    pantry_names,
    points_back,
    shopping_names,
    trimmed,
    which,
)
from homebase.actions.resolving.conversation import Draft, Option
from homebase.actions.resolving.half_of_day import likeliest
from homebase.actions.resolving.who import less_exceptions, lookup_names, people_in
from homebase.authority.steps import Proposal
from homebase.common.errors import NotAllowed
from homebase.common.matching import item_key, keywords, meant
from homebase.common.records import Task
from homebase.common.repeats import FROM_DONE
from homebase.common.task_rounds import reminder_time
from homebase.common.text import capitalised, fold
from homebase.common.times import day_of, parse_moment, say_time
from homebase.dates import When
from homebase.household.names import group_named

_ONESELF = re.compile(r"my|i'?(ll|m|ve|d)")
# Wording that says whose it is, though a language model's plan gives no `who` for it.
_MINE = re.compile(r"\bremind me\b|\bmy (\w+ )?(list|tasks?|chores?|reminders?|to.?dos?)\b")
_BOTH_ADULTS = re.compile(r"(us|we) (both|two)|(both|each|the two) of us")
_FROM_THE_EVENT = re.compile(r"\b(before(hand)?|earlier|ahead|that|same)\b")
_AHEAD_OF_IT = re.compile(r"(\w+ ){1,3}(before(hand)?|earlier|ahead)( (of )?(it|that))?")
_TIME_IN_A_TITLE = re.compile(r" \([\d:]+[ap]m\)$")
_SPECIES = (re.compile(r"(?i)\b(?:dog|puppy)\b"), re.compile(r"(?i)\b(?:cat|kitten)\b"))
_SHARED = re.compile(
    r"us|we('?ll)?|our|(us|we) all|all of us|(the )?family|(every|some|any)(one|body)|one of us"
)


def _people(draft: Draft, context: Context) -> list[str]:
    wording = fold(draft.text.replace(draft.get("title") or "|", "|"))
    return owners_said(draft.every("who") or (["me"] if _MINE.search(wording) else []), draft, context)


def owners_said(slot: list[str], draft: Draft, context: Context) -> list[str]:
    """The words for whose task it is. One that is everybody's or a pet's has no owner."""
    said, pets = [], list(map(fold, context.household.pets))
    for words in slot:
        plain = fold(trimmed(words))
        if _BOTH_ADULTS.fullmatch(plain):
            said += ["the adults"] if context.person in context.household.adults else []
        elif _ONESELF.fullmatch(plain) or plain in ("me", "i"):
            said += ["me"] if context.person else []
        elif _SHARED.fullmatch(plain):
            said += context.household.members if draft.every("except") else []
        elif plain.removesuffix("'s") not in pets:
            said.append(words)
    return said


def _turns(draft: Draft, context: Context) -> list[str]:
    """Who take turns, in the order that they were named. "The kids" includes a child who says it."""
    household, said = context.household, list[str]()
    for words in draft.every("rotate"):
        plain = fold(trimmed(words))
        if _BOTH_ADULTS.fullmatch(plain) or plain in ("us", "we", "our"):
            said += household.adults if context.person in household.adults else household.children
        else:
            said += group_named(household, words, None) or owners_said([words], draft, context)
    if not said:
        return []
    names = people_in(draft, "rotate", said, context)
    if len(names) == 1:  # "I take turns with Sam"
        names = list(dict.fromkeys([*people_in(draft, "who", _people(draft, context), context), *names]))
    names = less_exceptions(names, "rotate", draft, context)
    if len(names) < 2 or not all(map(household.member, names)):
        raise Gap("rotate", "Who in the household should take turns? Name them all, in order.")
    return names


def list_tasks(draft: Draft, context: Context) -> list[Proposal]:
    said, when = _people(draft, context), times.settle(draft, context)
    members = [words for words in said if any(map(context.household.member, lookup_names(words, context)))]
    names = people_in(draft, "who", members, context)
    # Nobody outside the household has a list, so look for tasks that mention them.
    query = trimmed(" ".join([*draft.every("query"), *(words for words in said if words not in members)]))
    context.args |= {"title": query or None, "assignee": names[0] if len(names) == 1 else None}
    return [context.propose("task.list", due=when.last_day or when.day)]


def add_task(draft: Draft, context: Context) -> list[Proposal]:
    titles = [trimmed(words, "to|that|about|of") for words in draft.every("title") if not points_back(words)]
    titles = [capitalised(context.proper_names(_with_its_not(title, draft))) for title in titles if title]
    is_counted = _AHEAD_OF_IT.fullmatch(fold(draft.get("when") or ""))
    event = _event_just_planned(draft, context) if is_counted or not titles else None
    if not event and "uid" not in (times.event_followed(draft) or {}):
        draft.chosen.pop(anchors.FOLLOWS, None)  # its event was planned in an earlier turn
    titles = [event.args.get("title") or event.args["event"]] if event and not titles else titles
    if titles:
        context.args["title"] = context.focus.task = titles[0]
        context.ledger.note("Task", titles[0], "you said")
    turns = context.args["rotate"] = _turns(draft, context) or None
    names = turns[:1] if turns else people_in(draft, "who", _people(draft, context), context)
    names = names if turns else less_exceptions(names, "who", draft, context)
    if titles and any(not context.household.member(name) for name in names):  # reminding Grandma is a message
        draft.intent = SEND_MESSAGE.name
        draft.slots |= {"to": names, "body": [f"A reminder: {titles[0]}"]}
        context.args.clear()
        return write_message(draft, context)
    context.args["assignee"] = names[0] if len(names) == 1 else None
    context.focus.people = [name for name in names if name != context.person] or context.focus.people
    when = _ahead_of(event, draft, context) if event else times.settle(draft, context, several=True)
    if not titles:
        raise Gap(
            "title", "What should the reminder say?" if "remind" in fold(draft.text) else "What is the task?"
        )
    draft.when = when = likeliest(when, " ".join(titles), context, errand=True)
    if (
        context.person and names and context.person not in (turns or names)
    ):  # they will read it, not the asker
        asker = context.person
        titles = [
            re.sub(r"\b(my|me)\b", lambda word: asker + "'s" * (word[0] == "my"), title) for title in titles
        ]
    # The time in its title tells the morning's task from the evening's.
    dues = [
        (
            f"{title} ({say_time(one.time)})" if when.other_times and one.time else title,
            one,
            times.moment(one, context),
        )
        for title in titles
        for one in times.each(when, context)
    ]
    proposals = (
        context.propose(
            "task.add",
            title=_as_listed(title, name, context),
            assignee=name or None,
            due=due,
            repeat=when.repeat and when.repeat + FROM_DONE * when.from_done,
            follows=None if when.repeat else times.event_followed(draft),
        )
        for title, when, due in dues
        for name in names or [""]
    )
    after = [len(context.earlier) - 1] if event else []
    return [proposal.model_copy(update={"after": after}) for proposal in proposals]


def task_like(title: str, assignee: str, context: Context) -> Task | None:
    """The person's open task that has these very words, with "the dog" for its name or not."""
    said = [_bare(words) for words in (title, _with_pets_name(title, context, proven=True))]
    with suppress(NotAllowed):
        return next((t for t in context.tasks if t.assignee == assignee and _bare(t.title) in said), None)
    return None


def _bare(title: str) -> list[str]:
    return [
        word for word in item_key(title).split() if word not in ("the", "a", "an", "my", "our", "his", "her")
    ]


def _as_listed(title: str, assignee: str, context: Context) -> str:
    """The list's own wording, so that adding the task again is seen to add nothing."""
    known = task_like(title, assignee, context)
    return known.title if known else title


def _with_its_not(title: str, draft: Draft) -> str:
    """ "Remind me not to buy milk" must not come back as "Buy milk"."""
    bare = re.sub(r"(?i)^not (to )?", "", title)
    negated = re.search(rf"(?i)\b(?:not to|to not) {re.escape(bare)}", draft.text)
    return f"do not {bare}" if negated else title


def _event_just_planned(draft: Draft, context: Context) -> Proposal | None:
    """What "and remind me the day before" is about."""
    last = context.earlier[-1] if context.earlier and draft.every("when") else None
    if last is None or last.missing or "start" not in last.args:
        return None
    return last if last.declared.changes and last.declared.domain is CALENDAR else None


def _ahead_of(event: Proposal, draft: Draft, context: Context) -> When:
    """A reminder's time, counted from an event that the same request makes or moves."""
    start = parse_moment(event.args["start"])
    draft.slots["title"] = [context.args["title"]]  # a later correction is resolved without the event
    counted = _FROM_THE_EVENT.search(fold(draft.get("when") or ""))
    when = times.settle(draft, context, anchor=day_of(start) if counted else None)
    if counted:
        at = start if when.shift else day_of(start)
        draft.chosen[anchors.FOLLOWS] = [{"at": at.isoformat(), "every": "repeat" in event.args}]
    if when.shift and isinstance(start, datetime):
        draft.when = when = When(day=(start + when.shift).date(), time=(start + when.shift).time())
    elif when.time and not when.day and isinstance(start, datetime) and when.time <= start.time():
        draft.when = when = replace(when, day=start.date(), guessed_meridiem=False)
    return when


def _with_pets_name(words: str, context: Context, *, proven: bool = False) -> str:
    """ "The dog" is Biscuit in a home with one pet, unless that home buys cat food.

    Nothing records a pet's species, so the pantry, the lists and the calendar stand in. With `proven`,
    their silence is not enough.
    """
    pets = context.household.pets
    said = next((species for species in _SPECIES if species.search(words)), None)
    if len(pets) != 1 or said is None:
        return words
    known = [*pantry_names(context), *shopping_names(context)]
    with suppress(NotAllowed):
        known += context.lookup.upcoming_titles()
    kept = [species for species in _SPECIES if any(map(species.search, known))]
    is_the_pet = kept == [said] if proven else said in kept or not kept
    return said.sub(lambda _: pets[0], words) if is_the_pet else words


def tasks_like(words: str, tasks: list[Task], context: Context, at_least: float = 0.5) -> list[Task]:
    return meant(words, tasks, lambda task: task.title, at_least=at_least) or meant(
        _with_pets_name(words, context), tasks, lambda task: task.title, at_least=at_least
    )


def nearest_dose(tasks: list[Task], context: Context) -> list[Task]:
    """Of one person's "Medicine (8am)" and "Medicine (8pm)", the one whose time is nearest."""
    now = context.lookup.now
    timed = {task: abs(reminder_time(task.due, context.household.zone) - now) for task in tasks if task.due}
    kinds = {(_TIME_IN_A_TITLE.sub("", task.title), task.assignee) for task in tasks}
    are_doses = len(kinds) == 1 and all(_TIME_IN_A_TITLE.search(task.title) for task in tasks)
    return [min(timed, key=timed.__getitem__)] if are_doses and timed else tasks


def the_only(tasks: list[Task]) -> Task:
    if tasks[1:]:
        raise which(
            "title", [Option(label=f"{t.title} ({t.assignee or 'anyone'})", value=t.id) for t in tasks]
        )
    return tasks[0]


def finish_task(draft: Draft, context: Context) -> list[Proposal]:
    said = [context.focus.task or "" if points_back(words) else words for words in draft.every("title")]
    if not any(map(keywords, said)) and "title" not in draft.chosen:
        raise Gap("title", "Which task is done?")
    owners = [name for words in _people(draft, context) for name in lookup_names(words, context)] or [
        context.person or ""
    ]
    proposals = []
    for words in said or [""]:
        context.args["title"] = trimmed(words, "the|my") or None
        found = tasks_like(words, context.tasks, context)
        found = [task for task in found or context.tasks if task.id in draft.chosen.get("title", [])] or found
        found = [task for task in found if task.assignee in owners] or found
        if not found:
            raise Gap(
                "title", f"I can't find an open task like “{context.args['title']}”. Which one do you mean?"
            )
        task = the_only(nearest_dose(found, context))
        context.ledger.note("Task", task.title, "the lists")
        proposals.append(context.propose("task.done", title=task.title, assignee=task.assignee, id=task.id))
    return proposals
