"""Reading routines: telling the schedule from the request, and reading that request for one run.

The reader always reads a routine, so that it means the same on every run and needs no model.
"""

import re

from homebase.actions.calendar import ADD_EVENT, CALENDAR, LIST_EVENTS
from homebase.actions.resolving import times
from homebase.actions.resolving.clauses import Clause
from homebase.actions.resolving.context import NO_REPEATS, Context, Gap, trimmed
from homebase.actions.resolving.conversation import Draft, Focus, Option
from homebase.actions.resolving.drafts import resolve
from homebase.actions.resolving.sources import Ledger
from homebase.actions.resolving.who import lookup_names
from homebase.actions.routines import ADD_ROUTINE
from homebase.actions.settings import SETTINGS
from homebase.actions.shopping import SHOPPING
from homebase.actions.tasks import ADD_TASK
from homebase.agent.arrange import arrange, changes_things
from homebase.agent.backstop import backstopped
from homebase.agent.labels import RIDERS
from homebase.agent.reader.loading import read
from homebase.authority.steps import Proposal
from homebase.catalogue import ACTION_FOR, domain_of
from homebase.common.text import fold, shorten
from homebase.dates import UnclearWhen, When, find_when
from homebase.visibility.lookup import Lookup

Span = tuple[int, int]

_EVERY = re.compile(r"(?i)\b(every|each|once a|twice a|hourly)\b")
_ANNOUNCED = re.compile(
    r"(?i)\W*(?:(?:please|can you|could you)\W+)*(?:(?:set up|add|create|make|start) (?:an? )?)?(?:new )?"
    r"routine(?: to| that|[:,]|(?= every))\s*"
)
_CLAUSE_OPENING = re.compile(
    r"(?i)(?:^|[,.;!?]|\b(?=and |then |also ))\W*"
    r"(?:(?:and|then|also|please|oh|ok|hey|can you|could you)\W+)*$"
)
_SENTENCE_END = re.compile(r"(?<!\b[apAP]\.[mM])(?<!\b[DM][rs])[.!?]\s+(?=[A-Z])")
_ASKS_TO_BE_TOLD = re.compile(r"\b(tell|show|send|give|read|check|let me know)\b")
_CALLS_OFF = re.compile(r"\W*(?:please\W+)?(stop|quit|no more|no longer)\b")
_FILLER = ("remark", "thanks")
# Said as "every Monday, ...", these are caught as routines, so that they do not happen at once instead.
_NEVER_UNATTENDED = ("undo", "yes", "forget", "goal")
_ANSWERING = re.compile(r"(?i)\W*(approve|deny|accept|say (yes|no))\b")


def routine_in(text: str, context: Context) -> list[Clause] | None:
    """The clauses of a text that sets up a routine, or None if it does not."""
    announced = _ANNOUNCED.match(text)
    text = text[announced.end() :] if announced else text
    span = _schedule_in(text, context)
    if announced:
        return [_routine(text, _without(text, span), text[slice(*span)] if span else "", context)]
    if span is None or _CALLS_OFF.match(fold(text)):
        return None
    opening = _CLAUSE_OPENING.search(text[: span[0]])
    if opening and re.search(r"\w", text[span[1] :]):
        return _schedule_first(text, opening.start(), span, context)
    return _schedule_within(text, span, context)


def _read(text: str, context: Context) -> list[Clause]:
    return backstopped(read(text, context.lookup.view.store.folder.root)) if re.search(r"\w", text) else []


def _when(words: str, context: Context) -> When:
    try:
        return times.read(words, context)
    except UnclearWhen:
        return When()


def _schedule_in(text: str, context: Context) -> Span | None:
    for start, end in find_when(text):
        if lead := re.match(r"(?i).*\bfirst\W+(?:and |then )*(?=every|each)", text[start:end]):
            start += lead.end()  # "ask Sam first, then every Monday"
        if _EVERY.search(text[start:end]) or _when(text[start:end], context).repeat:
            return start, end
    return None


def _without(text: str, span: Span | None) -> str:
    return f"{text[: span[0]].rstrip(' ,')} {text[span[1] :].lstrip()}".replace(" ,", ",") if span else text


def _is_request(clause: Clause) -> bool:
    return clause.intent in ACTION_FOR


def _reads(clause: Clause) -> bool:
    return _is_request(clause) and ACTION_FOR[clause.intent].reads


def _schedule_of(clause: Clause) -> str:
    return ACTION_FOR[clause.intent].schedule if _is_request(clause) else "none"


def _has_an_hour_of_its_own(clause: Clause) -> bool:
    return _schedule_of(clause) == "own" or domain_of(clause.intent) in (CALENDAR, SETTINGS)


def _schedule_first(text: str, opening: int, span: Span, context: Context) -> list[Clause] | None:
    """ "Every Sunday add milk" governs the rest of its sentence, and any condition that follows that."""
    schedule, request, after = text[slice(*span)], text[span[1] :], []
    if end := _SENTENCE_END.search(request):
        after = _read(request[end.end() :], context)
        if any(clause.intent in RIDERS for clause in after):
            after = []
        else:
            request = request[: end.start()]
    clauses = _read(request.strip(" ,:"), context)
    first = next((c for c in clauses if _is_request(c) or c.intent in _NEVER_UNATTENDED), None)
    if not (_ANSWERING.match(request) or (first and _stands_alone(first, schedule, text, context))):
        return None
    routine = _routine(text[opening : span[1]] + request, request, schedule, context)
    return [*_read(text[:opening], context), routine, *after]


def _stands_alone(first: Clause, schedule: str, text: str, context: Context) -> bool:
    """Whether the schedule says when to make the request, rather than being a part of it."""
    outer, inner = _when(schedule, context), _when(first.get("when") or "", context)
    if first.intent == ADD_EVENT.name:  # "every Friday at 5 add pizza for 7pm" holds two times
        return bool(inner.day or (inner.time and (outer.time or outer.part)))
    if _schedule_of(first) == "own":
        return _reminds_an_outsider(first, context)
    if _reads(first):  # "on Mondays, what do we have?" is a question
        return bool(_EVERY.search(schedule) or outer.time or _ASKS_TO_BE_TOLD.search(fold(first.text)))
    # Without its date, "every Friday pizza night" looks like a line of the shopping list.
    intents = (*_NEVER_UNATTENDED, *(clause.intent for clause in _read(text, context)))
    return first.intent in intents or _is_for_the_shopping_list(first.text, context)


def _is_for_the_shopping_list(request: str, context: Context) -> bool:
    """With a repeat in it, "add milk to the list" can pass for a chore."""
    named = re.search(r"\b(the|our|shopping|grocery) list\b", fold(request))
    return bool(named) and any(domain_of(clause.intent) is SHOPPING for clause in _read(request, context))


def _reminds_an_outsider(clause: Clause, context: Context) -> bool:
    """Grandma has no task list, so her reminder is a message."""
    names = [name for words in clause.every("who") for name in lookup_names(words, context)]
    return clause.intent == ADD_TASK.name and not all(map(context.household.member, names))


def _schedule_within(text: str, span: Span, context: Context) -> list[Clause] | None:
    """ "Add milk every Sunday" governs its own clause, and any condition that follows that."""
    schedule, clauses = text[slice(*span)], _read(text, context)
    at = next((n for n, clause in enumerate(clauses) if schedule in clause.text), None)
    if at is None or not _takes_schedule(clauses[at], schedule, context):
        return None
    end = next((n for n in range(at + 1, len(clauses)) if clauses[n].intent not in RIDERS), len(clauses))
    said = " ".join(clause.text for clause in clauses[at:end])
    request = _without(said, (said.index(schedule), said.index(schedule) + len(schedule)))
    return [*clauses[:at], _routine(said, request, schedule, context), *clauses[end:]]


def _takes_schedule(clause: Clause, schedule: str, context: Context) -> bool:
    when, closes = _when(schedule, context), trimmed(clause.text).endswith(schedule)
    in_a_name = not closes or schedule in (clause.get("topic") or "")
    if in_a_name and not (_EVERY.search(schedule) or schedule in clause.every("when")):
        return False  # "the daily vitamins", "a note about swapping weekends"
    if body := next((words for words in clause.every("body") if schedule in words), None):
        # "Tell Sam to wake Leo every day at 7" is a routine; "tell Sam practice is every day at 7" is news.
        order = re.search(rf"(?i)\bto {re.escape(body.removeprefix('to '))}", clause.text)
        return bool(order and closes and when.time)
    if _reads(clause):
        timed = clause.intent != LIST_EVENTS.name or when.time or when.part
        return bool(timed and _EVERY.search(schedule) and _ASKS_TO_BE_TOLD.search(fold(clause.text)))
    return (
        _schedule_of(clause) == "routine"
        or _reminds_an_outsider(clause, context)
        or _is_for_the_shopping_list(clause.text.replace(schedule, ""), context)
    )


def _routine(text: str, request: str, schedule: str, context: Context) -> Clause:
    said = request.strip(" ,.")
    request = trimmed(request, "and|then|also|please|can you|could you")
    bodies = (body for clause in _read(said, context) for body in clause.every("body"))
    if request and any(map(said.endswith, bodies)):
        request += said.partition(request)[2]  # a closing "?" belongs to the message
    if not _when(schedule, context).time and (hour := _stray_hour(request, context)):
        request, schedule = trimmed(_without(request, hour)), f"{schedule} {request[slice(*hour)]}"
    return Clause(ADD_ROUTINE.name, text.strip(), (("request", request), ("when", schedule)))


def _stray_hour(request: str, context: Context) -> Span | None:
    """The "at 6pm" of "every Sunday add milk at 6pm", which can only be the routine's own."""
    clauses = _read(request, context)
    if any(map(_has_an_hour_of_its_own, clauses)):
        return None
    quoted = [
        words for clause in clauses for slot, words in clause.slots if slot in ("body", "text", "topic")
    ]
    for span in find_when(request):
        when = _when(words := request[slice(*span)], context)
        if when.time and not when.day and not any(words in passage for passage in quoted):
            return span
    return None


def plan_run(request: str, lookup: Lookup) -> list[Proposal]:
    """The steps of one run, at `lookup.now`. Raises Gap with the reason if it cannot go ahead unattended."""
    context = Context(lookup, Ledger(request=request), Focus())
    found = arrange(_read(request, context))
    if _ANSWERING.match(request) or any(clause.intent in _NEVER_UNATTENDED for clause in found.talk):
        raise Gap("request", "A routine can't approve, undo or answer anything. That takes a person.")
    for refusal in found.declined:
        raise Gap("request", refusal)
    for clause in found.talk:
        if clause.intent not in _FILLER or not found.drafts:
            raise Gap("request", f"I can't do “{shorten(clause.text)}” as a routine.")
    if routine_in(request, context):
        raise Gap("request", NO_REPEATS)
    if not found.drafts:
        raise Gap("request", "That leaves a routine nothing to do.")
    for draft in found.drafts:
        if not draft.sure and changes_things(draft):
            raise Gap("request", draft.caveat or f"I'm not sure what “{shorten(draft.text)}” asks for.")
        if draft.intent == ADD_EVENT.name or (draft.intent == LIST_EVENTS.name and not draft.every("query")):
            draft.when = When(day=lookup.now.date())  # the day of the run, unless it names another
        proposals, gap = resolve(draft, context)
        if gap:
            raise _unanswerable(gap, draft, request)
        if any("repeat" in proposal.args for proposal in proposals):
            raise Gap("request", NO_REPEATS)
        context.earlier += proposals
    return context.earlier


def _unanswerable(gap: Gap, draft: Draft, request: str) -> Gap:
    """ "Which Jo?" can be settled once, by writing the answer into the request."""
    said = draft.every(gap.slot)
    if gap.options and gap.slot in ("to", "who", "item") and len(said) == 1:
        pattern = re.compile(rf"(?<!\w){re.escape(said[0])}(?!\w)")
        options: list[Option] = [
            one.model_copy(update={"value": str(one.value).join(pattern.split(request, 1))})
            for one in gap.options
        ]
        return Gap("request", gap.question, options)
    return Gap("request", f"A routine can't stop to ask “{gap.question}”")
