"""Resolving messages: who they go to, what they say and when."""

import re
from contextlib import suppress
from datetime import datetime, time

from homebase.actions.messages.contents import write_out
from homebase.actions.messages.contents_words import contents_meant
from homebase.actions.messages.phrasing import as_courtesy, as_sentence, whole_body
from homebase.actions.resolving import times
from homebase.actions.resolving.context import Context, Gap, points_back, trimmed
from homebase.actions.resolving.conversation import Draft, Focus
from homebase.actions.resolving.half_of_day import likeliest
from homebase.actions.resolving.sources import Ledger
from homebase.actions.resolving.who import as_named, choose_one, less_exceptions, mentioned, people_in
from homebase.authority.steps import Proposal
from homebase.common.errors import BadInput, NotAllowed
from homebase.common.matching import closest, keywords
from homebase.common.records import Event
from homebase.common.text import clean, fold, listed
from homebase.common.times import instant, parse_moment, say_moment, say_span, say_time
from homebase.visibility.lookup import Lookup

_KIND_OF_NOTE = re.compile(
    r"(?i)\b(confirm\w*|remind\w*|details?|info|updates?|messages?|notes?|emails?|texts?)\b"
)
_ABOUT_THE_PLAN = re.compile(
    r"\b(it|it's|its|that's|thats|they're|we're on|the (new|change)"
    r"|on (the|my|his|her|our|their) (\w+ )?(calendar|list)"
    r"|added|moved|booked|scheduled|rescheduled|cancell?ed|ordered|saved|archived|changed|done)\b"
)
_THEN = re.compile(r"\W*(and )?(then|after(wards| that| it)|once|when (it|that))\b")
_ONCE_DONE = re.compile(r"\W*(and )?(after(wards| that| it)|once|when (it|that))\b")
_DONE = r"done|sorted|handled|taken care of|took care of|all set|did (it|that)"


def list_messages(draft: Draft, context: Context) -> list[Proposal]:
    senders = [as_named(words, context) for words in draft.every("who")]
    about = re.sub(
        r"(?i)\b(new|unread|latest|recent|last|messages?|e?mails?|texts?)\b", "", draft.get("query") or ""
    )
    if query := " ".join([*filter(None, senders), *about.split()]):
        context.args["query"] = query
    return [context.propose("message.list")]


def write_message(draft: Draft, context: Context) -> list[Proposal]:
    """Resolves `message.send`, `message.draft` and `message.send_as`."""
    args, after = context.args, _depends_on(draft, context)
    try:
        names, outside = _recipients(draft, context)
        args["to"] = less_exceptions(names, "to", draft, context)
    finally:  # the words are kept beside a question about whom they are for
        if body := _body(draft, context, after):
            args["body"] = body
    context.focus.people, secrets = args["to"], []
    if contents := contents_meant(draft, context, after_a_change=bool(after)):
        passed = write_out(contents, args["to"], context)
        has_words = draft.get("body") and not points_back(draft.get("body"))
        args["body"] = body = f"{body}\n\n{passed.body}" if has_words else passed.body
        after, secrets = sorted({*(after if has_words else ()), *passed.after}), passed.secrets
    if draft.intent == "message.send" and (at := _delivery(draft, context)):
        args["at"] = at
    if not body:
        hours = context.lookup.regretted_hours()
        if hours and draft.intent == "message.send" and "at" not in args and "late" not in draft.chosen:
            raise Gap("late", f"Shall it go at {say_time(hours.end)} instead, or now anyway?")
        raise Gap("body", f"What should I say to {listed(args['to'])}?")
    heard = ["late"] if "late" in draft.chosen else []
    more = {"after": after, "outside": outside, "heard": heard, "kept_with": secrets}
    return [context.propose(draft.intent).model_copy(update=more)]


def passing_on(contents: str, to: str, lookup: Lookup) -> list[Proposal]:
    """The same for a form, whose fields need no reader. Raises BadInput with any question."""
    draft = Draft(intent="message.send", text=contents, slots={"contents": [contents], "to": [to]})
    try:
        return write_message(draft, Context(lookup, Ledger(), Focus()))
    except Gap as gap:
        raise BadInput(gap.question) from None


def _recipients(draft: Draft, context: Context) -> tuple[list[str], str | None]:
    """The names, and the outside text that they came from, if they did."""
    said = draft.every("to")
    if not said:
        names = choose_one(draft, "to", mentioned(draft.get("topic") or "", context), context)
        if not names:
            raise Gap("to", "Who is it for?")
        context.ledger.note("To", names[0], "the household")
        return names, None
    group = re.fullmatch(
        r"(?i)(?:everyone|everybody|the people|whoever is) (?:at|in|from|going to|coming to) (.+)", said[0]
    )
    if group and (event := _next_event(group[1], context)):
        by_email = {entry.email: entry.name for entry in context.household.everyone if entry.email}
        going = [
            by_email[one.email]
            for one in event.attendees
            if by_email.get(one.email) not in (None, context.person)
        ]
        if going:
            context.ledger.note("To", listed(going), "the calendar")
            return going, f"the guest list of “{event.title}”"
    return people_in(draft, "to", said, context), None


def _delivery(draft: Draft, context: Context) -> datetime | None:
    if fold(draft.get("when") or "") in ("now", "right now", "right away", "asap", "immediately"):
        draft.slots.pop("when")
    when, now = times.settle(draft, context), context.lookup.now
    if when.repeat:
        draft.when = None
        raise Gap(
            "when", "To repeat it, start with the schedule: “every Monday at 7, tell…”. When should it go?"
        )
    at = times.moment(likeliest(when, "", context), context)  # what it says is no clue to when it goes
    if at is None or (not isinstance(at, datetime) and at <= now.date()):
        if draft.chosen.pop("not_now", None):  # "wait until later today" names no hour
            raise Gap("when", "At what time should it go?")
        return None
    if not isinstance(at, datetime):
        context.ledger.assume("Time", "9am", "naming a time")
        at = datetime.combine(at, time(9), now.tzinfo)
    if at < now:
        raise Gap("when", f"{say_moment(at, now.date())} has passed. When should it go?")
    return at


def _depends_on(draft: Draft, context: Context) -> list[int]:
    """The earlier steps that the message talks about. It must not go before they have happened."""
    words = fold(draft.get("body") or draft.get("topic") or "it")
    changes = [
        position
        for position, earlier in enumerate(context.earlier)
        if earlier.declared.changes and _may_wait_for(earlier, draft, words)
    ]
    if not changes or draft.intent == "message.draft":
        return []

    household = context.household
    names = keywords(" ".join([*(person.name for person in household.people), *household.pets]))
    topics = set(keywords(words)) - set(names)

    def named(earlier: Proposal) -> bool:
        subject = " ".join(str(earlier.args.get(key, "")) for key in ("title", "event", "item"))
        return not topics.isdisjoint(keywords(subject))

    about = [position for position in changes if named(context.earlier[position])]
    told = [position for position in changes if not context.earlier[position].declared.addressed]
    if _THEN.match(fold(draft.text)):
        return about or changes[-1:]
    if about or not told or not (_ABOUT_THE_PLAN.search(words) or points_back(words)):
        return about
    return [
        position for position in told if context.earlier[position].action == context.earlier[told[-1]].action
    ]


def _may_wait_for(earlier: Proposal, draft: Draft, words: str) -> bool:
    """Homebase never does a pinned step, so only a message that reports its result waits for one."""
    if not earlier.declared.pinned or not draft.get("body") or points_back(words):
        return True
    result = "|".join(filter(None, (_DONE, earlier.declared.reported_as)))
    return bool(_ONCE_DONE.match(fold(draft.text)) or re.search(rf"\b({result})\b", words))


def _body(draft: Draft, context: Context, after: list[int]) -> str | None:
    if "body" in draft.chosen:
        return str(draft.chosen["body"][-1])
    if courtesy := as_courtesy(draft, context):
        context.ledger.note("Message", courtesy, "you said")
        return courtesy
    news = " ".join(filter(None, (_news_of(context.earlier[position], context) for position in after)))
    words = clean(whole_body(draft)).strip(" ,:")
    if words and not points_back(words):
        context.ledger.note("Message", words, "you said")
        body = as_sentence(words, draft, context)
        meant = (context.earlier[position].args for position in after)
        subjects = listed(
            filter(None, (args.get("title") or args.get("event") or args.get("item") for args in meant))
        )
        return f"{body} ({subjects})" if subjects and re.search(r"(?i)\b(it|its|that)\b", words) else body
    topic = trimmed(draft.get("topic") or "", "about|re|regarding|on")
    if news:
        context.ledger.note("Message", news, "earlier")
        return news
    return _about(topic, draft, context) if topic else None


def _next_event(words: str, context: Context) -> Event | None:
    now, zone = context.lookup.now, context.household.zone
    with suppress(NotAllowed):
        ahead = [event for event in context.events if instant(event.end, zone) > now]
        if points_back(words) and context.focus.event:
            words = context.focus.event["event"]
        return next(iter(closest(words, ahead, lambda event: event.title)), None)
    return None


def _about(topic: str, draft: Draft, context: Context) -> str | None:
    """Write from the calendar what only a topic was given for. Nothing is made up."""
    confirming = "confirm" in fold(draft.text)
    subject = _KIND_OF_NOTE.sub(" ", topic).strip()
    event = _next_event(subject, context) if keywords(subject) or points_back(subject) else None
    if event and (confirming or points_back(subject) or closest(subject, [event.title], str, at_least=0.7)):
        context.ledger.note("Message", f"{event.title}, {say_moment(event.start)}", "the calendar")
        place = f", at {event.location}" if event.location else ""
        details = say_span(event.start, event.end, context.lookup.now.date()) + place
        return f"Confirming {event.title} on {details}." if confirming else f"{event.title} is on {details}."
    if points_back(subject) or not keywords(subject) or (subject != topic and draft.intent == "message.send"):
        return None
    context.ledger.note("Topic", topic, "you said")
    if draft.intent == "message.send" and re.search(rf"(?i)\bask .+ for {re.escape(topic)}", draft.text):
        return f"{context.person or 'We'} would like {context.proper_names(topic)}."
    if draft.intent == "message.send":
        return f"{context.person or 'We'} would like to talk about {context.proper_names(topic)}."
    return f"I wanted to get in touch about {context.proper_names(topic)}."


def _news_of(earlier: Proposal, context: Context) -> str | None:
    if earlier.missing or not earlier.declared.news:
        return None
    args = {"list": "shopping"} | earlier.args
    if "start" in args:
        args["start"] = say_moment(parse_moment(args["start"]), context.lookup.now.date())
    return earlier.declared.news.format_map(args)
