"""Family facts and dated jottings: the actions and their arguments."""

from typing import Annotated

from pydantic import Field

from homebase.actions.files import DELETE_FILES, READ_FILE, WRITE_FILE
from homebase.common.limits import LONGEST_LINE

from homebase.declarations import (  # isort: skip
    LOOKING, Action, Args, Domain, Effect, FormField, InRules, Noun, Prose, Search, Tier,
)  # fmt: skip

NoteText = Annotated[Prose, Field(max_length=LONGEST_LINE)]
NoteId = Annotated[int, Field(ge=1, lt=2**62)]


class SaveNote(Args):
    """A `private` note is for its author and the adults. Unless that is given, a code or a PIN is private."""

    text: NoteText
    private: bool | None = None


class PickNote(Search):
    """`id` says which note; failing that, `query` must fit only one."""

    id: NoteId | None = None


class EditNote(PickNote):
    text: NoteText | None = None
    private: bool | None = None


_FORM = (FormField("text", "Note", "Leo's shoe size is 5"),)

# fmt: off
NOTES = Domain(
    "note", __name__, position=13,
    called="the notes", spoken_of_as="fact remember", records="note", checks=".checks:NoteChecks",
    # "The notes" alone has always meant files, and a signed rule must keep its meaning: see counterparts.py.
    nouns=(Noun("note", "(family|saved) (note+|fact+), the family 's (notes|facts)"),),
)
FIND_NOTES = Action(
    "note.find", NOTES, Search, Tier.DO, "look up family notes", LOOKING,
    tool=".tools:FindNotes", resolve=".resolve:find_note", reads=True, sifts=True,
    slots="query", means="ask for a saved fact, such as a size or a code", rules=InRules(as_file=READ_FILE),
)
SAVE_NOTE = Action(
    "note.save", NOTES, SaveNote, Tier.DO, "save family notes", "A note is easy to remove.",
    tool=".tools:SaveOneNote", resolve=".resolve:save_note", slots="text", needs="text", schedule="none",
    means="keep a family fact, such as a size or a dose given",
    rules=InRules("add, save, write", as_file=WRITE_FILE), effect=Effect("added"), same_when=(), form=_FORM,
)
EDIT_NOTE = Action(
    "note.edit", NOTES, EditNote, Tier.DO, "change family notes", "A note is easy to change back.",
    tool=".tools:EditOneNote", rules=InRules("save, write", as_file=WRITE_FILE), same_when=(),
    about=("text",), form=_FORM,
)
REMOVE_NOTE = Action(
    "note.remove", NOTES, PickNote, Tier.DO, "remove family notes", "Undo brings it back.",
    tool=".tools:RemoveOneNote", resolve=".resolve:remove_note", slots="query", needs="query",
    schedule="none", rules=InRules("remove, delete", as_file=DELETE_FILES), effect=Effect("removed"),
    same_when=("id",), about=(), wordless=True, form=(),
)
# fmt: on

ACTIONS = (FIND_NOTES, SAVE_NOTE, EDIT_NOTE, REMOVE_NOTE)
