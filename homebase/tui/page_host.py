"""What pages and their flows may ask of the screen around them. `MainScreen` supplies the drawing."""

import uuid
from dataclasses import dataclass, field

from textual.message import Message
from textual.screen import Screen

from homebase.agent.replies.reply import Passage
from homebase.authority.steps import Step
from homebase.session import Session
from homebase.tui.background import Failed, off_thread
from homebase.tui.status import Status


@dataclass(frozen=True)
class Draft:
    """An unsaved edit of a file, and the text that it started from."""

    text: str
    base: str


@dataclass
class PersonState:
    """What the app keeps for one person while others use it. It is held in memory only."""

    conversation: str = field(default_factory=lambda: uuid.uuid4().hex[:8])
    transcript: list[str | Passage] = field(default_factory=list)  # a `str` is what the person typed
    drafts: dict[str, Draft] = field(default_factory=dict)  # by file
    unanswered: set[str] = field(default_factory=set)  # their steps that were last seen waiting for others

    @property
    def requests(self) -> list[str]:
        return [said for said in self.transcript if isinstance(said, str)]

    def remove_last(self, said: str | Passage) -> None:
        """Take the last time that it was said out of the transcript."""
        del self.transcript[max(index for index, one in enumerate(self.transcript) if one == said)]


class PageHost(Screen[None]):
    """The signed-in person's session, and the ways of telling them how things went."""

    class SignOut(Message):
        """The person is done, or can no longer stay signed in."""

        def __init__(self, reason: str = "", successor: str | None = None) -> None:
            super().__init__()
            self.reason, self.successor = reason, successor

    def __init__(self, session: Session, status: Status, state: PersonState) -> None:
        super().__init__()
        self.session, self.status, self.person, self.state = session, status, status.person, state
        self.undoable: list[str] = []  # the ids of the steps that the undo key takes back, latest last

    def reload(self) -> None:
        """Read again whatever is in sight, in the background."""
        raise NotImplementedError

    def tell(self, *passages: Passage) -> None:
        """Say something where the person is looking: in the conversation, or under the page."""
        raise NotImplementedError

    def retract(self, passage: Passage) -> None:
        """Take away something that was just told and is no longer so."""
        raise NotImplementedError

    async def report(self, *steps: Step) -> None:
        """Say how the steps now stand, and redraw."""
        self.remember(*steps)
        self.tell(*await off_thread(lambda: list(map(self.session.describe, steps))))
        self.reload()

    def remember(self, *steps: Step) -> None:
        """Put what can be undone within reach of the undo key, and note what others have yet to answer."""
        for step in steps:
            if step.person == self.person and step.outcome == "waiting" and not step.awaits(self.person):
                self.state.unanswered.add(step.id)
            else:
                self.state.unanswered.discard(step.id)
            if step.id in self.undoable:
                self.undoable.remove(step.id)
            if step.can_undo and not step.declined:
                self.undoable.append(step.id)
        self.refresh_bindings()

    def done(self, text: str) -> None:
        """Confirm a change that is not a step, and redraw."""
        self.tell(Passage("done", text))
        self.reload()

    def on_failed(self, message: Failed) -> None:
        self.tell(Passage("stopped", message.reason))

    def action_sign_out(self, successor: str | None = None) -> None:
        self.post_message(self.SignOut(successor=successor))
