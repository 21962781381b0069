"""Small things that many tests say."""

import re
from contextlib import suppress
from datetime import date

from homebase.common.errors import NotAllowed

MONDAY, TUESDAY, WEDNESDAY, THURSDAY, FRIDAY, SATURDAY, SUNDAY = (date(2026, 3, day) for day in range(2, 9))


def state(home):
    """Everything a family would notice, for checking what changed and what did not."""
    look = home.session("Dana").look()
    return {
        "calendar": [(e.title, e.start.isoformat()[:16]) for e in look.events(MONDAY, date(2026, 4, 1))],
        "shopping": [item.name for item in look.shopping()],
        "pantry": {item.name: item.count for item in look.pantry()},
        "tasks": [(task.title, task.assignee) for task in look.tasks()],
        "files": {entry.path: (home.folder.files / entry.path).read_text() for entry in look.files()},
        "settings": look.settings(),
        "inboxes": [
            (person.name, message.body)
            for person in home.session().household.people
            for message in home.session(person.name).look().messages()
            if message.state == "delivered" and message.sender != "Homebase"
        ],
        "outbox": len(list(home.folder.outbox.glob("*.eml"))),
    }


def changes(before, home):
    return {part: now for part, now in state(home).items() if now != before[part]}


def notices(home, person):
    return [
        message.body for message in home.session(person).look().messages() if message.sender == "Homebase"
    ]


def say(home, *texts, by="Dana"):
    """The last reply of one conversation."""
    reply = None
    for text in texts:
        reply = home.ask(text, by, conversation=reply and reply.conversation)
    return reply


def resolved(home, line, by="Dana"):
    """The arguments of each step for a line labelled as in `corpus/`, or the question that it raises."""
    from homebase.actions.resolving.clauses import Clause
    from homebase.actions.resolving.context import Context
    from homebase.actions.resolving.conversation import Draft, Focus
    from homebase.actions.resolving.drafts import resolve
    from homebase.actions.resolving.sources import Ledger

    intent, _, words = line.partition(": ")
    slots = tuple(re.findall(r"\[(\w+) (.+?)]", words))
    draft = Draft.of(Clause(intent, re.sub(r"\[\w+ |[]{}]", "", words), slots))
    proposals, gap = resolve(draft, Context(home._gate.look(by), Ledger(), Focus()))
    return gap.question if gap else [proposal.args for proposal in proposals]


def propose(home, action, by, *, origin="planner", words="", **args):
    """One step as any planner would hand it over."""
    [step] = plan(home, by, {"action": action, "args": args}, origin=origin, words=words)
    return step


def plan(home, by, *proposals, origin="planner", words=""):
    from homebase.authority.steps import Proposal
    from homebase.gate.queue.intake import Request

    return home._gate.intake.submit([Proposal(**one) for one in proposals], Request(by, origin, words))


def add_event(home, title, start, **more):
    step = home.session("Dana").by_hand("calendar.add", {"title": title, "start": start, **more})
    assert step.outcome == "done", step.because
    return step


def add_files(home, *paths):
    for path in paths:
        (home.folder.files / path).parent.mkdir(parents=True, exist_ok=True)
        (home.folder.files / path).write_text(f"about {path}\n")


def write_rules(home, *sentences, understood=True):
    (home.folder.policies / "rules.md").write_text("".join(f"- {sentence}\n" for sentence in sentences))
    assert home.session().rules.check().understood == understood


def edit_household(home, old, new):
    text = home.folder.household_file.read_text()
    assert old in text
    home.folder.household_file.write_text(text.replace(old, new))


def everything_shown(home, reader):
    """All that this person can read, by every way that a front end or an assistant has, in lower case."""
    look, year = home.session(reader).look(), (MONDAY, date(2027, 3, 1))
    shown = []
    for read in (look.calendar_export, look.orders, look.shopping, look.tasks, look.messages, look.pantry):
        with suppress(NotAllowed):
            shown.append(read())
    with suppress(NotAllowed):
        shown.append(look.events(*year))
    for action in ("calendar.list", "task.list", "shopping.list", "file.find", "note.find", "log.search"):
        shown.append(propose(home, action, reader, origin="mcp").result)
    shown += home.session(reader).approvals()
    shown += [
        home.log.entries(reader),
        home.session(reader).memories.listed(),
        home.session(reader).grants.offered(),
    ]
    shown += [
        home.session(reader).routines.listed(),
        home.session(reader).grants.in_force(),
        look.calendar_problems(),
    ]
    return str(shown).lower()
