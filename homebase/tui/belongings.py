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
class Belongings:
    conversation: str = field(default_factory=lambda: uuid.uuid4().hex[:8])
    transcript: list[str | Passage] = field(default_factory=list)  # a `str` is what the person typed
    drafts: dict[str, Draft] = field(default_factory=dict)  # by file

    @property
    def requests(self) -> list[str]:
        return [said for said in self.transcript if isinstance(said, str)]
