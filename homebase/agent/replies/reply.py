"""What the agent answers: plain text for scripts, and passages for a screen to lay out."""

from dataclasses import dataclass, field
from typing import Any, Literal

from homebase.authority.grants import GrantCard
from homebase.authority.steps import Step

Tone = Literal["done", "waiting", "yours", "stopped", "question", "note"]


@dataclass(frozen=True)
class Passage:
    tone: Tone
    text: str
    lines: tuple[str, ...] = ()
    link: str | None = None
    closing: str | None = None  # a question that follows the link

    def __str__(self) -> str:
        opening = " ".join(filter(None, (self.text, self.link)))
        body = "\n".join((opening, *(f"  {line}" for line in self.lines)))
        return ("\n" if self.lines else " ").join(filter(None, (body, self.closing)))


@dataclass
class Reply:
    passages: list[Passage] = field(default_factory=list)
    question: str | None = None
    steps: list[Step] = field(default_factory=list)
    grant: GrantCard | None = None
    checklist: list[Step] = field(default_factory=list)  # from outside text, for this person to answer
    unknown_contact: str | None = None  # a name that an adult could save, and then answer with
    speakers: tuple[str, ...] = ()  # who may really be typing, and should switch to their own name
    unkept: bool = False  # the request's words must not stay where the next person could read them
    conversation: str = ""

    @property
    def text(self) -> str:
        return "\n".join(map(str, self.passages))

    def say(self, text: str, *lines: str) -> None:
        self.passages.append(Passage("note", text, lines))

    def ask(self, question: str) -> None:
        self.question = question
        self.passages.append(Passage("question", question))

    def as_json(self) -> dict[str, Any]:
        return {
            "reply": self.text,
            "question": self.question,
            "steps": [step.as_json() for step in self.steps],
            "grant": self.grant.as_json() if self.grant else None,
            "conversation": self.conversation,
        }
