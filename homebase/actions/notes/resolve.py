"""Resolving notes: the words to keep, the question, or the one note that is meant."""

import re
from contextlib import suppress

from homebase.actions.calendar import LIST_EVENTS
from homebase.actions.calendar.resolve.listing import list_events
from homebase.actions.files import FIND_FILES
from homebase.actions.files.resolve import find_files
from homebase.actions.notes.codes import mentions_a_code
from homebase.actions.resolving.context import Context, Gap, points_back, trimmed, which
from homebase.actions.resolving.conversation import Draft, Option
from homebase.authority.steps import Proposal
from homebase.common.errors import NotAllowed
from homebase.common.matching import closest
from homebase.common.text import clean, shorten
from homebase.common.times import say_moment


def save_note(draft: Draft, context: Context) -> list[Proposal]:
    """The words are kept exactly as typed: a capital or a last "!" may be part of a password."""
    said = [words for words in draft.every("text") if not points_back(words)]
    text = re.sub(r"(?i)^that\s+", "", clean(" ".join(said)).strip())
    if not re.search(r"\w", text):
        raise Gap("text", "What should the note say?")
    if mentions_a_code(text) and (signs := re.search(rf"{re.escape(text)}([!?#$%&*@^+=~]+)", draft.text)):
        text += signs[1]
    context.ledger.note("Note", text, "you said")
    return [context.propose("note.save", text=text)]


def _query(draft: Draft) -> str:
    return "" if points_back(draft.get("query")) else trimmed(draft.get("query") or "", "the|our|a|any")


def find_note(draft: Draft, context: Context) -> list[Proposal]:
    """Only the home can tell whether "the lease" or "Kai's birthday" is a note, a file or an event."""
    query = _query(draft)
    with suppress(NotAllowed):
        if query and not context.lookup.notes_about(query).answers:
            if context.names_a_file(query):
                draft.intent = FIND_FILES.name
                return find_files(draft, context)
            if closest(query, context.lookup.upcoming_titles(), str, at_least=1):
                draft.intent = LIST_EVENTS.name
                return list_events(draft, context)
    return [context.propose("note.find", query=query or None)]


def remove_note(draft: Draft, context: Context) -> list[Proposal]:
    query, now = _query(draft), context.lookup.now
    context.args["query"] = query or None
    found = context.lookup.notes_about(query)
    notes = found.answers or found.near
    if picked := [note for note in notes if note.id in draft.chosen.get("query", [])]:
        notes = picked
    elif query and len(found.named) == 1:
        notes = found.named
    elif notes:
        options = [
            Option(label=f"“{shorten(note.text)}” ({say_moment(note.at, now.date())})", value=note.id)
            for note in found.named or notes
        ]
        if options[1:]:
            raise which("query", options)
        raise Gap("query", f"The nearest note is {options[0].label}. To remove it, say “the first”.", options)
    else:
        raise Gap("query", f"I can't find a note like “{query}”. Which one do you mean?")
    context.ledger.note("Note", notes[0].text, "the lists")
    return [context.propose("note.remove", id=notes[0].id)]
