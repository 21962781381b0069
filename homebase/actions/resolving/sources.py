"""What the agent knew about a request, where from, and what it lacked."""

from typing import Literal

from pydantic import BaseModel

Source = Literal[
    "you said", "the calendar", "the files", "the lists", "the household", "earlier", "I assumed"
]


class Known(BaseModel):
    what: str
    value: str
    source: Source


class Ledger(BaseModel):
    """What “why?” shows of a request: each value and its source, what is missing, and its steps."""

    request: str = ""
    known: list[Known] = []
    missing: list[str] = []
    would_change: list[str] = []
    steps: list[str] = []

    def note(self, what: str, value: object, source: Source) -> None:
        known = Known(what=what, value=str(value), source=source)
        if known not in self.known:
            self.known.append(known)

    def assume(self, what: str, value: object, unless: str) -> None:
        self.note(what, value, "I assumed")
        self.would_change.append(unless)

    def lines(self) -> list[str]:
        def origin(source: Source) -> str:
            return source if source in ("you said", "I assumed") else f"from {source}"

        return [
            *(f"{known.what}: {known.value} ({origin(known.source)})" for known in self.known),
            *(f"Missing: {gap}" for gap in self.missing),
            f"Enough to act: {'not yet' if self.missing else 'yes'}",
            *(f"What would change it: {change}" for change in dict.fromkeys(self.would_change)),
        ]
