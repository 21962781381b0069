"""Family facts and dated jottings: the actions and their arguments."""

from homebase.declarations import Args, Planned, Prose, Search, Tier


class SaveNote(Args):
    text: Prose


PLANNED = (
    Planned("note.find", Search, Tier.DO, "look up family facts", "query", reads=True),
    Planned("note.save", SaveNote, Tier.DO, "keep family facts", "text"),
    Planned("note.remove", Search, Tier.DO, "keep or remove family facts", "query"),
)
