"""What the app keeps for one person while others use it. It is held in memory only."""

import uuid
from dataclasses import dataclass, field

from homebase.agent.replies.reply import Passage


@dataclass(frozen=True)
class Draft:
    """An unsaved edit of a file, and the text that it started from."""

    text: str
    base: str


@dataclass
class PersonState:
    conversation: str = field(default_factory=lambda: uuid.uuid4().hex[:8])
    transcript: list[str | Passage] = field(default_factory=list)  # a `str` is what the person typed
    drafts: dict[str, Draft] = field(default_factory=dict)  # by file
    unanswered: set[str] = field(default_factory=set)  # their steps that were last seen waiting for others

    @property
    def requests(self) -> list[str]:
        return [said for said in self.transcript if isinstance(said, str)]

    def strike(self, said: str | Passage) -> None:
        """Take the last time that it was said out of the transcript."""
        del self.transcript[max(index for index, one in enumerate(self.transcript) if one == said)]
