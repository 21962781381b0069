"""Other assistants, which act for one person through a revocable token and can never approve."""

import secrets
from dataclasses import dataclass
from typing import Any

from homebase.authority.steps import Proposal, Step
from homebase.catalogue import find_action
from homebase.common.errors import BadInput, NotAllowed
from homebase.common.limits import check_arguments
from homebase.common.text import one_line
from homebase.gate.context import ActsAsPerson
from homebase.gate.gate import Gate
from homebase.gate.queue.intake import Request
from homebase.household.names import with_proper_names
from homebase.storage.pushes import hash_of_token


@dataclass(frozen=True)
class Token:
    id: int
    person: str
    label: str


class Assistants(ActsAsPerson):
    def __init__(self, gate: Gate, person: str | None = None) -> None:
        super().__init__(gate.context, person)
        self._db, self._intake = self._store.db, gate.intake

    def issue(self, person: str, label: str) -> tuple[Token, str]:
        """A token and its secret, which is not kept. An adult issues their own, or a child's."""
        adult = self._require_adult("let another assistant in")
        if person != adult and person in self._context.adults:
            raise NotAllowed(f"Only {person} can let an assistant act as {person}.")
        secret, label = f"hb_{secrets.token_urlsafe(32)}", one_line(label)
        with self._db.transaction():
            number = self._db.insert("tokens", person=person, label=label, hash=hash_of_token(secret))
            self._context.log("token", f"{adult} let “{label}” act for {person} (token {number}).", adult)
        return Token(number, person, label), secret

    def tokens(self) -> list[Token]:
        return [Token(**row) for row in self._db.rows("SELECT id, person, label FROM tokens ORDER BY id")]

    def holder(self, secret: str) -> Token:
        row = self._db.row("SELECT id, person, label FROM tokens WHERE hash = ?", hash_of_token(secret))
        if row is None:
            raise NotAllowed("That token is wrong or was revoked. Make a new one.", remedy="make a token")
        return Token(**row)

    def revoke(self, token_id: int) -> None:
        adult = self._require_adult("revoke a token")
        with self._db.transaction():
            if not any(token.id == token_id for token in self.tokens()):
                raise BadInput(f"There is no token {token_id}. `homebase mcp tokens` lists them.")
            self._db.execute("DELETE FROM tokens WHERE id = ?", token_id)
            self._context.log("token", f"{adult} revoked token {token_id}.", adult)

    def act(self, action: str, args: dict[str, Any], label: str) -> Step:
        """One step, which the assistant called `label` asks for under this person's rules."""
        check_arguments(args)
        args = with_proper_names(self._context.household, args, self._person)
        request = Request(self._person, "mcp", f"Through {label}")
        [step] = self._intake.submit([Proposal(action=find_action(action).name, args=args)], request)
        return step

    def status(self, step_id: str) -> Step:
        step = self._context.store.steps.get(step_id)
        if (step.person, step.origin) != (self._person, "mcp"):
            raise NotAllowed(f"Step {step.id} was not asked for through an assistant of {self._person}’s.")
        return step
