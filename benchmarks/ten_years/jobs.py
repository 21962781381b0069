"""A family's jobs: each in words, and as the tool call that an assistant would make for it."""

from datetime import timedelta
from random import Random
from typing import Any, NamedTuple

from ten_years.build import MEET, MEET_STARTS, NOW, SHOP


class Job(NamedTuple):
    what: str
    words: str
    action: str  # the words must lead to this, or a refusal would be timed
    args: dict[str, Any]
    tool: str = ""  # unless it is named after the action
    goal_ms: int = 100


def _newsletter(words: int) -> str:
    random = Random(7)
    sentences = (
        "Thank you to all the families who helped in the garden this term.",
        "The lost property box is overflowing again, so please label coats and bottles.",
        "Our third graders have been learning about rivers and built a model of one.",
        "Please use the north entrance while the car park is being resurfaced.",
        "The library is always glad of gently used picture books.",
    )
    outings = ("Book fair", "Spring concert", "Science night", "Picture day", "Talent show", "Sports day")
    lines = ["Maple Street School newsletter", "", "Dear families,"]
    for number, outing in enumerate(outings * 2):
        day = NOW + timedelta(days=5 + 4 * number)
        lines += ["", f"{outing}: {day:%A, %B} {day.day} at {2 + number % 5}pm in the gym."]
        while len(" ".join(lines).split()) < words * (number + 1) / 12:
            lines.append(" ".join(random.sample(sentences, 3)))
    return "\n".join(lines)


def _days(first: int, last: int) -> dict[str, str]:
    return {"start": str(NOW.date() + timedelta(first)), "end": str(NOW.date() + timedelta(last))}


_PASTE = _newsletter(2000)
_EVE = (MEET_STARTS - timedelta(days=1)).replace(hour=19).isoformat()
JOBS = (
    Job("A paste of 2,000 words", _PASTE, "calendar.add", {"text": _PASTE}, "find_dates", 1000),
    Job(
        "Edit an event",
        f"change the location of the {MEET} to Eastside Pool",
        "calendar.edit",
        {"event": MEET, "location": "Eastside Pool"},
    ),
    Job(
        "Edit a task",
        "move the car registration task to Friday",
        "task.edit",
        {"title": "Renew the car registration", "due": _days(2, 2)["start"]},
    ),
    Job("Set a driver", f"Sam is driving to the {MEET}", "calendar.edit", {"event": MEET, "pickup": "Sam"}),
    Job("Who drives", "who has pickup on Friday?", "calendar.list", _days(2, 3)),
    Job(
        "Find time",
        "find a night next week when Sam and I are both free",
        "calendar.free",
        _days(5, 12) | {"people": ["Dana", "Sam"]},
    ),
    Job("Clashes", "any conflicts this week?", "calendar.clashes", _days(0, 5)),
    Job(
        "A reminder that follows an event",
        f"remind me to pack the goggles the night before the {MEET}",
        "task.add",
        {"title": "Pack the goggles", "due": _EVE, "follows": {"event": MEET}},
    ),
    Job("Save a fact", "Nora's coat size is 6", "note.save", {"text": "Nora's coat size is 6"}),
    Job("Find a fact", "what size shoes does Leo wear?", "note.find", {"query": "Leo shoe size"}),
    Job("The last time", "when did Leo last see the dentist?", "calendar.list", {"query": "Leo dentist"}),
    Job("Who did it", "who added the yogurt?", "log.search", {"query": "yogurt"}),
    Job("A shop's list", f"add foil to the {SHOP} list", "shopping.add", {"item": "foil", "list": SHOP}),
    Job(
        "Plan a meal",
        "tacos for dinner on Friday",
        "meal.set",
        {"day": _days(2, 2)["start"], "dish": "tacos"},
    ),
    Job("What was spent", "how much did we spend on gas last month?", "spending.list", _days(-37, -9)),
    Job(
        "Pass on a list", "text Sam the grocery list", "message.send", {"to": ["Sam"], "body": "milk, apples"}
    ),
    Job("A child's “can I?”", "can I stay up late on Friday?", "permission.ask", {"what": "stay up late"}),
    Job("A sick day", "Leo's home sick today", "message.send", {"to": ["school"], "body": "Leo is sick."}),
)


def asker(job: Job) -> str:
    return "Mia" if job.action == "permission.ask" else "Dana"
