"""A request of several lines. Most are pasted, so a line is no instruction unless the first makes it one."""

import re
from collections.abc import Callable
from dataclasses import dataclass, field

from homebase.actions.calendar import ADD_EVENT
from homebase.actions.resolving.clauses import Clause
from homebase.actions.resolving.context import Context
from homebase.actions.resolving.conversation import Draft, Offer
from homebase.actions.resolving.items import are_goods
from homebase.actions.resolving.times import dates_within
from homebase.actions.shopping import ADD_ITEM
from homebase.actions.tasks import ADD_TASK
from homebase.agent.arrange import arrange
from homebase.agent.labels import RIDERS
from homebase.agent.turns.turn import Turn
from homebase.catalogue import ACTION_FOR
from homebase.common.text import counted, lines_of

Read = Callable[[str], list[Clause]]

_BULLET = re.compile(r"^(?:(?:[-*•–·☐]|\d{1,2}[.)]|\[ ?\])\s+)+")
_REQUEST = re.compile(
    r"(?i)(?:(?:please|can you|could you) )*"
    r"(?:add|put|buy|order|we need|remind|tell|text|email|message|send|draft|write|save|append|take|move)\b"
)
_HEADING = re.compile(r"(?:(?i:please|can you|could you) )*(.+?):(?:\s+|$)")
_THESE = re.compile(r"(?i) (?:all )?(?:these|this|the following)(?: items| things| lines)?\b")
_SHOPPING = re.compile(
    r"(?i)(?:add|put|buy|get|we need)(?: groceries)?"
    r"(?: (?:to|on)(?: the| my| our)?(?: shopping| grocery)? list)?"
    r"|(?:shopping|grocery) list|groceries"
)
_TASKS = re.compile(r"(?i)add(?: as| to| to my| to the)? (?:task|chore|reminder|to-? ?do)s?(?: list)?\b(.*)")
_EVENTS = re.compile(r"(?i)(?:add|put)(?: events| (?:to|on)(?: the| my| our)? calendar)+")
_STAND_IN = "water the plants"  # read in the place of the lines, to learn what a heading asks for
_ADDING = (ADD_ITEM.name, ADD_TASK.name, ADD_EVENT.name)
_FROM_OUTSIDE = (ADD_TASK.name, ADD_EVENT.name)
_MOST_WORDS_IN_AN_ITEM = 6


@dataclass
class Paste:
    drafts: list[Draft] = field(default_factory=list)
    unused: list[str] = field(default_factory=list)  # the lines that became no draft
    asked_for: bool = False  # or else the drafts are only offered

    def take(self, line: str, drafts: list[Draft]) -> None:
        self.drafts += drafts
        self.unused += [] if drafts else [line]


def _lines(text: str) -> list[str]:
    return [line for one in lines_of(text) if (line := _BULLET.sub("", one.strip()))]


def has_several_lines(text: str) -> bool:
    return len(_lines(text)) > 1


def read_paste(text: str, read: Read, context: Context) -> Paste:
    heading = _HEADING.match(text)
    paste = heading and _under(_THESE.sub("", heading[1]), text[heading.end() :], read)
    first, _, rest = text.partition("\n")
    bare = _THESE.sub("", first.strip())
    if not heading and any(kind.fullmatch(bare) for kind in (_SHOPPING, _EVENTS)):  # it needs no colon
        paste = _under(bare, rest, read)
    return paste or _line_by_line(_lines(text), read, context)


def _under(heading: str, body: str, read: Read) -> Paste | None:
    """The lines as the contents of a request such as "add these:" or "tell Sam:". None for any other."""
    if tasks := _TASKS.fullmatch(heading):
        return _list(body, read, lambda line: _task(f"add a task{tasks[1]}:", line, read))
    if _SHOPPING.fullmatch(heading):
        return _list(
            body, read, lambda line: (heading.lower() == "add" and _dated(line, read)) or _item(line)
        )
    if _EVENTS.fullmatch(heading):
        return _list(body, read, lambda line: _drafts(f"add {line} to the calendar", read, ADD_EVENT.name))
    if not _REQUEST.match(heading):
        return None
    if heading.lower().startswith("remind"):
        return _list(body, read, lambda line: _task(f"{heading.removesuffix(' to')} to", line, read))
    match _drafts(f"{heading}: {_STAND_IN}", read):
        case [draft] if draft.sure and ACTION_FOR[draft.intent].addressed and draft.get("body"):
            draft.chosen["body"] = [body]
            del draft.slots["body"]
        case [draft] if draft.sure and ACTION_FOR[draft.intent].takes("text"):
            draft.slots["text"] = [body]
        case _:
            return None
    draft.text = f"{heading}: {body}" if ACTION_FOR[draft.intent].addressed else heading
    return Paste([draft], asked_for=not _holds_back(_lines(body)[-1], read))


def _list(body: str, read: Read, drafts_of: Callable[[str], list[Draft]]) -> Paste:
    paste = Paste(asked_for=True)
    for line in _lines(body):
        held = _holds_back(line, read)
        paste.asked_for &= not held
        paste.take(line, [] if held or line.endswith(":") else drafts_of(line))
    return paste


def _holds_back(line: str, read: Read) -> bool:
    """Whether the line may be the person's own "not yet" or "ask Sam first"."""
    return any(clause.sure and RIDERS.get(clause.intent) not in (None, "secret") for clause in read(line))


def _drafts(words: str, read: Read, *intents: str) -> list[Draft]:
    """What the words ask for, if that is all that they say and each part is one of any `intents` given."""
    found = arrange(read(words))
    fitting = all(not one.caveat and (not intents or one.intent in intents) for one in found.drafts)
    return (
        found.drafts
        if fitting and not (found.talk or found.unplaced or found.left_out or found.declined)
        else []
    )


def _dated(line: str, read: Read) -> list[Draft]:
    """Under a bare "add these:", "soccer Friday at 4" is nothing to buy."""
    return _drafts(f"add {line}", read, *_FROM_OUTSIDE) if dates_within(line) else []


def _item(line: str) -> list[Draft]:
    return [Draft(intent=ADD_ITEM.name, text=line, slots={"item": [line.rstrip(",;.")]})]


def _task(opening: str, line: str, read: Read) -> list[Draft]:
    """The opening says whose task it is. The line is its title, less any date at the end."""
    drafts = _drafts(f"{opening} {_STAND_IN}", read, ADD_TASK.name)
    when = [words for words in dates_within(line) if line.endswith(f" {words}")]
    for draft in drafts:
        title = re.sub(r" (?:by|on|at|due)$", "", line.removesuffix(when[0]).strip()) if when else line
        draft.text = f"{opening} {line}"
        draft.slots |= {"title": [title], "when": [*draft.every("when"), *when]}
    return drafts


def _line_by_line(lines: list[str], read: Read, context: Context) -> Paste:
    """Only lines that each add something, the first of them plainly a request, need no yes."""
    own, paste = bool(_REQUEST.match(lines[0])), Paste()
    is_a_list = all(map(_could_be_an_item, lines)) and any(are_goods([line], context) for line in lines)
    paste.asked_for = own
    for line in lines:
        listing = is_a_list or (own and [one.intent for one in paste.drafts[-1:]] == [ADD_ITEM.name])
        if _holds_back(line, read) and not _REQUEST.match(line):
            drafts = []
        elif listing and _could_be_an_item(line):
            drafts = _item(line)
            paste.asked_for &= are_goods([line], context)
        else:
            requested = own and bool(_REQUEST.match(line))
            drafts = _drafts(line, read, *(() if requested else _FROM_OUTSIDE))
            paste.asked_for &= requested
        paste.take(line, drafts)
    paste.asked_for &= not paste.unused and all(one.sure and one.intent in _ADDING for one in paste.drafts)
    return paste


def _could_be_an_item(line: str) -> bool:
    is_a_sentence = _REQUEST.match(line) or line.endswith((":", "?", "!")) or dates_within(line)
    return len(line.split()) <= _MOST_WORDS_IN_AN_ITEM and not is_a_sentence


def account_for(turn: Turn, paste: Paste) -> None:
    """Name each line that became no step, and offer what was not asked for."""
    if paste.unused:
        turn.reply.say(f"I have done nothing with {counted(len(paste.unused), 'line')}:", *paste.unused)
    if paste.drafts and not paste.asked_for:
        doings = (f"“{one.text}”: {ACTION_FOR[one.intent].doing}" for one in paste.drafts)
        turn.reply.say(
            "That has several lines, so I am checking first. I would take them like this:", *doings
        )
        turn.talk.offer = Offer(kind="confirm", drafts=paste.drafts)
        turn.reply.ask("Shall I go ahead?")
    elif not paste.drafts:
        turn.reply.say("Start with what to do with them, like “add these:”, “remind me to:” or “tell Sam:”.")
