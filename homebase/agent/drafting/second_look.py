"""What the home holds can settle a request that its wording alone did not."""

import re
from contextlib import suppress

from homebase.actions.resolving.clauses import Clause
from homebase.actions.resolving.context import Context
from homebase.actions.resolving.who import lookup_names
from homebase.actions.tasks.resolve import task_like
from homebase.common.errors import NotAllowed
from homebase.common.matching import closest, keywords
from homebase.common.text import fold

_SEEKING = re.compile(
    r"(?:where(?:'s|s| is| are)|(?:can you )?(?:find|look for|search for|locate|pull up|show me)"
    r"|(?:is there|do we have) (?:a|any) (?:file|doc\w*) (?:about|on|for)) (.+?)(?: somewhere| anywhere)?\W*"
)
_READING = re.compile(
    r"(?:what (?:does|did) (.+?) say|(?:read|open)(?: me| up| out)? (.+?)|what'?s in (.+?))\W*"
)
_HOW_MUCH = re.compile(r"how (?:much|many) (.+?) (?:is|are|do we have|have we got)(?: left| there)*\W*")
_MISTAKEN_FOR = ("none", "remark", "calendar.list", "pantry.list", "message.list", "task.list")


def second_look(clause: Clause, context: Context) -> Clause:
    """ "Where's my W-2?" is about a file when there is such a file. Only ever a look, never a change."""
    text = fold(clause.text)
    if clause.intent == "none" and (left := _HOW_MUCH.fullmatch(text)) and _is_stocked(left[1], context):
        return Clause("pantry.list", clause.text, (("item", left[1]),))
    if clause.intent == "task.add" and (known := _as_known_task(clause, context)):
        return known
    asked = _READING.fullmatch(text) or _SEEKING.fullmatch(text)
    if clause.intent not in _MISTAKEN_FOR or asked is None:
        return clause
    words = next(filter(None, asked.groups()))
    with suppress(NotAllowed):
        # A folder's name helps to pick out a file ("my fractions homework"), but is not enough alone.
        is_a_file = (
            keywords(words)
            and context.files.has_name_like(words)
            and context.files.closest(words, at_least=0.9)
        )
        if is_a_file and not closest(words, context.events, lambda event: event.title, at_least=0.9):
            intent, slot = ("file.read", "path") if asked.re is _READING else ("file.find", "query")
            return Clause(intent, clause.text, ((slot, words),))
    return clause


def _as_known_task(clause: Clause, context: Context) -> Clause | None:
    """ "Mia is supposed to feed the dog" adds nothing to a list that says so already."""
    who, title = clause.get("who"), clause.get("title")
    if not (who and title and clause.text.startswith(who)) or clause.get("when"):
        return None
    names = lookup_names(who, context)
    task = task_like(title, names[0], context) if len(names) == 1 else None
    return Clause("task.list", clause.text, (("who", who), ("query", task.title))) if task else None


def _is_stocked(words: str, context: Context) -> bool:
    with suppress(NotAllowed):
        return bool(closest(words, context.pantry, lambda item: item.name, at_least=0.9))
    return False
