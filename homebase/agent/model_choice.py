"""Which language model the home uses. It is an adult's decision, and no action reaches it."""

import json
from dataclasses import asdict, dataclass

from homebase.common.errors import BadInput
from homebase.connectors.connections import is_loopback
from homebase.gate.context import HomeContext

NO_MODEL = "none"


@dataclass(frozen=True)
class Choice:
    model: str = NO_MODEL
    judge: bool | None = None  # whether it may turn a DO into an ASK; None leaves that to the default


def leaves_the_machine(model: str) -> bool:
    return "://" in model and not is_loopback(model)


class ModelChoice:
    def __init__(self, context: HomeContext) -> None:
        self._context, self._store = context, context.store

    def get(self) -> Choice:
        return Choice(**json.loads(self._store.db.get("model") or "{}"))

    def admit(self, model: str) -> None:
        """An endpoint is sent the family's words, and a demo home sends nothing anywhere."""
        if self._context.signed.demo and leaves_the_machine(model):
            raise BadInput("A demo home only uses a model on this machine, such as http://127.0.0.1:8080/v1.")

    def set(self, choice: Choice, by: str | None, *, tightens: bool) -> None:
        adult = self._context.require_adult(by, "choose the model")
        self.admit(choice.model)
        judge = "may ask about Guidance" if tightens else "changes no verdict"
        summary = f"{adult} chose the model {choice.model}. Its judgment {judge}."
        if choice.model == NO_MODEL:
            summary = f"{adult} chose to use no model."
        with self._store.db.transaction():
            self._store.db.set("model", json.dumps(asdict(choice)))
            self._context.log("model", summary, adult)
