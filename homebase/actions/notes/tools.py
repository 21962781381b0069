"""Saving, finding, changing and removing notes."""

from dataclasses import replace
from itertools import islice
from typing import Any

from pydantic import TypeAdapter
from pydantic_core import to_jsonable_python

from homebase.actions.notes import EDIT_NOTE, REMOVE_NOTE, SAVE_NOTE, EditNote, PickNote, SaveNote
from homebase.actions.notes.codes import mentions_a_code, starts_private
from homebase.actions.notes.wording import quote
from homebase.actions.toolkit.tool import ActingTool, Call
from homebase.authority.steps import Preview, Result, Reversal
from homebase.common.errors import BadInput, HomebaseError
from homebase.common.records import Note
from homebase.common.text import listed, shorten
from homebase.declarations import Search
from homebase.visibility.notes import find_notes

_MOST_QUOTED, _MOST_NEAR = 6, 3


class FindNotes(ActingTool[Search]):
    def preview(self, args: Search, call: Call) -> Preview:
        return Preview(summary=f"look for “{args.query}” in the notes" if args.query else "read the notes")

    def run(self, args: Search, call: Call) -> Result:
        query = args.query or ""
        found = find_notes(query, call.view)
        if found.answers:
            notes = found.answers[:_MOST_QUOTED]
            more = ["There are older ones on the Notes screen."] if found.answers[_MOST_QUOTED:] else []
            lines = (*(quote(note, call.now) for note in notes), *more)
            text = "From the notes, newest first:" if notes[1:] else "From the notes:"
            return Result(text=text, lines=lines, data={"notes": [note.id for note in notes]})
        text = f"Nothing is saved about “{query}”." if query else "No notes are saved yet."
        if call.person not in call.household.adults and mentions_a_code(query):
            # The same words whether or not there is one, so that no guess at it can be checked.
            adults = listed(call.household.adults, "or")
            text = f"I have nothing that you can see about “{query}”. For a code or a password, ask {adults}."
        near = tuple(quote(note, call.now) for note in islice(found.near, _MOST_NEAR))
        return Result(text=f"{text} The nearest:" if near else text, lines=near)


class SaveOneNote(ActingTool[SaveNote]):
    def complete(self, args: SaveNote, call: Call) -> SaveNote:
        if args.private is None and starts_private(args.text, by_an_adult=_is_adult(call)):
            return args.model_copy(update={"private": True})
        return args

    def preview(self, args: SaveNote, call: Call) -> Preview:
        return Preview(summary=f"save the note “{shorten(args.text, 200)}”", details=(("Note", args.text),))

    def run(self, args: SaveNote, call: Call) -> Result:
        note = Note(0, args.text.strip(), call.person, call.now, bool(args.private))
        number = call.store.notes.put(note)
        said = _who_sees(note, call) if note.private or mentions_a_code(note.text) else ""
        return Result(
            text=f"Saved: “{shorten(note.text, 200)}”. {said}".strip(),
            data={"id": number},
            reversal=Reversal(
                action=REMOVE_NOTE.name, args={"id": number}, memo={"text": note.text, "id": number}
            ),
        )

    def undo(self, memo: dict[str, Any], call: Call) -> None:
        call.store.notes.remove(_unchanged(memo["id"], memo["text"], call).id)


class EditOneNote(ActingTool[EditNote]):
    def complete(self, args: EditNote, call: Call) -> EditNote:
        note, private = _pick(args, call), args.private
        if args.text is None and private is None:
            raise BadInput("Give the note's new text, or say whether it is private.")
        was, now = (
            starts_private(text, by_an_adult=_is_adult(call)) for text in (note.text, args.text or "")
        )
        return EditNote(
            id=note.id, text=args.text, private=True if private is None and now > was else private
        )

    def preview(self, args: EditNote, call: Call) -> Preview:
        note = _pick(args, call)
        old = f"the note “{shorten(note.text, 120)}”"
        if args.text is None:
            summary = f"make {old} private" if args.private else f"share {old} with the children"
            return Preview(summary=summary, state=note.text)
        seen = () if args.private is None else (("Private", "yes" if args.private else "no"),)
        details = (("Now", note.text), ("New", args.text), *seen)
        return Preview(summary=f"change {old} to “{shorten(args.text, 120)}”", details=details)

    def run(self, args: EditNote, call: Call) -> Result:
        old = _pick(args, call)
        new = replace(old, private=old.private if args.private is None else args.private)
        if args.text and args.text.strip() != old.text:
            new = replace(new, text=args.text.strip(), changed_by=call.person, changed_at=call.now)
        if new == old:
            return Result(text="The note already says that.")
        call.store.notes.put(new)
        said = [f"The note now says “{shorten(new.text, 200)}”."] if new.text != old.text else []
        said += [_who_sees(new, call)] if new.private != old.private else []
        memo = {"was": to_jsonable_python(old), "text": new.text, "private": new.private}
        reversal = Reversal(action=EDIT_NOTE.name, args={"id": old.id}, memo=memo)
        return Result(text=" ".join(said), reversal=reversal)

    def undo(self, memo: dict[str, Any], call: Call) -> None:
        old = _remembered(memo)
        now = _unchanged(old.id, memo["text"], call)
        call.store.notes.put(old if now.private == memo["private"] else replace(old, private=now.private))


class RemoveOneNote(ActingTool[PickNote]):
    def complete(self, args: PickNote, call: Call) -> PickNote:
        return args.model_copy(update={"id": _pick(args, call).id})

    def preview(self, args: PickNote, call: Call) -> Preview:
        note = _pick(args, call)
        details = (("Note", note.text), ("Saved by", note.person or "someone"))
        return Preview(summary=f"remove the note “{shorten(note.text, 200)}”", details=details)

    def run(self, args: PickNote, call: Call) -> Result:
        note = _pick(args, call)
        call.store.notes.remove(note.id)
        back = Reversal(action=SAVE_NOTE.name, args={}, memo={"was": to_jsonable_python(note)})
        return Result(text=f"Removed the note {quote(note, call.now)}.", reversal=back)

    def undo(self, memo: dict[str, Any], call: Call) -> None:
        call.store.notes.put(_remembered(memo))  # under its old number, which a secret may hold


def _is_adult(call: Call) -> bool:
    return call.person in call.household.adults


def _who_sees(note: Note, call: Call) -> str:
    """Nothing for a secret, whose reply says from whom it is kept."""
    if not call.household.children or call.store.steps.get(call.step).secret:
        return ""
    if not note.private:
        return "The children can see it. The Notes screen can make it private."
    author = "" if note.person in (None, *call.household.adults) else f"{note.person} and "
    return f"Only {author}the adults can see it. The Notes screen can share it."


def _pick(args: PickNote, call: Call) -> Note:
    if args.id is not None:
        if note := call.view.note(args.id):
            return note
        raise BadInput(f"There is no note {args.id}.")
    if not args.query:
        raise BadInput("Say which note, by its id or by some of its words.")
    found = find_notes(args.query, call.view).named
    if len(found) > 1:
        choices = (f"{note.id} (“{shorten(note.text)}”)" for note in found[:_MOST_QUOTED])
        raise BadInput(f"That could be note {listed(choices, 'or')}.")
    if not found:
        raise BadInput(f"There is no note like “{args.query}”.")
    return found[0]


def _remembered(memo: dict[str, Any]) -> Note:
    return TypeAdapter(Note).validate_python(memo["was"])


def _unchanged(number: int, text: str, call: Call) -> Note:
    """An undo must not wipe out what someone has written since."""
    note = call.store.notes.get(number)
    if note is None or note.text != text:
        raise HomebaseError(f"That note has been {'changed' if note else 'removed'} since.")
    return note
