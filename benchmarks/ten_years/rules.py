"""House rules of many kinds, no two alike."""

from itertools import cycle
from random import Random

_WORDINGS = (
    "Any order of {item} over ${sum} needs the other parent's approval.",
    "{child} can't message {contact} after {late}pm.",
    'Events called "{title}" need a yes from both parents.',
    'The "{folder}" folder is off limits to {child}.',
    "Ask {adult} before ordering {item} on {day}s.",
    "Don't book anything that starts before {early}am on {day}s.",
    "Homebase may message {contact} without asking between {early}am and {late}pm.",
    "If an order would take the month's spending over ${budget}, ask both of us.",
    '{child} needs {adult}\'s OK to add "{item}" to the shopping list.',
    "Only adults may message {contact} on {day}s.",
)
_FILLINGS = {
    "adult": ("Dana", "Sam"),
    "child": ("Mia", "Leo", "Nora"),
    "contact": ("Priya", "Tom", "Grandma", "the vet", "the school"),
    "item": ("diapers", "puppy food", "vitamins", "paper towels", "coffee"),
    "title": tuple(
        f"{when} {what}"
        for when in ("late", "weekend", "overnight", "downtown", "summer")
        for what in ("sleepover", "concert", "camp", "trip", "movie")
    ),
    "folder": ("receipts", "taxes", "gifts", "medical", "insurance", "bank", "legal", "wills"),
    "day": ("Monday", "Tuesday", "Wednesday", "Thursday", "Friday", "Saturday", "Sunday"),
    "early": ("5", "5:30", "6", "6:30", "7"),
    "late": ("7", "7:30", "8", "8:30", "9"),
    "sum": tuple(map(str, range(40, 200, 5))),
    "budget": tuple(map(str, range(800, 3000, 50))),
}


def rules_text(number: int, random: Random) -> str:
    rules: list[str] = []
    wordings = cycle(_WORDINGS)
    while len(rules) < number:
        rule = next(wordings).format_map({name: random.choice(some) for name, some in _FILLINGS.items()})
        if rule not in rules:
            rules.append(rule)
    return "# House rules\n\n" + "".join(f"- {rule}\n" for rule in rules)
