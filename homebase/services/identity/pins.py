"""PINs and the recovery code. They stop a child at the keyboard, not someone who can edit the database."""

import math
import secrets
import time
from contextlib import AbstractContextManager

from argon2 import PasswordHasher
from argon2.exceptions import InvalidHashError, VerificationError

from homebase.common.errors import BadInput, NotAllowed
from homebase.common.text import listed
from homebase.gate.context import ActsAsPerson, HomeContext
from homebase.gate.queue.runner import Runner
from homebase.gate.secrets import Secrets
from homebase.services import TOLD_OF_OPEN_NAMES
from homebase.services.identity.pin_tries import Tally, Tries

_RECOVERY = ""  # the recovery code's row, under a name that no person can have
_CODE_LETTERS = "ABCDEFGHJKMNPQRSTUVWXYZ23456789"  # none that can be misread


def check_new_pin(pin: str) -> str:
    if len(pin) < 4 or any(letter.isspace() for letter in pin):
        raise BadInput("A PIN needs at least 4 digits or letters, and no spaces.")
    return pin


def _plain_code(code: str) -> str:
    return "".join(filter(str.isalnum, code.upper()))


def _matches(hashed: str, secret: str) -> bool:
    try:
        return PasswordHasher().verify(hashed, secret.encode(errors="replace"))
    except (VerificationError, InvalidHashError):
        return False


class Pins(ActsAsPerson):
    def __init__(self, context: HomeContext, person: str | None = None, tally: Tally | None = None) -> None:
        super().__init__(context, person)
        self._db = context.store.db
        self._tally = tally or Tally(self._db)

    def needed(self, name: str) -> bool:
        """An adult always needs one, and a child once they have been given one."""
        return not self._context.signed.demo and (name in self._context.adults or self.has(name))

    def caution(self) -> str | None:
        """What follows from the children who have no PIN, if anything does."""
        names = self._context.open_names
        if not names or len(self._context.household.children) < 2:
            return None
        return (
            f"{listed(names)} {'have' if names[1:] else 'has'} no PIN. Any child can pick a name without one "
            "and read its messages, so it is held to every child's rules and sees nothing that is "
            "secret from any child. To change that, give each child a PIN on the People screen."
        )

    def tell_of_open_names(self) -> None:
        """Tell the adults, once, which children have no PIN, in a home from before children had any."""
        if not self.set_up:
            return
        with self._db.transaction():
            if not self._db.get(TOLD_OF_OPEN_NAMES) and (caution := self.caution()):
                self._context.tell_adults(f"Children can now have PINs. {caution}")
            self._db.set(TOLD_OF_OPEN_NAMES, "yes")

    @property
    def set_up(self) -> bool:
        return self._db.row("SELECT 1 FROM pins") is not None

    def has(self, name: str) -> bool:
        return self._db.row("SELECT 1 FROM pins WHERE person = ?", name) is not None

    def verify(self, name: str, pin: str) -> None:
        """Raises NotAllowed unless `pin` is this person's, or they need none."""
        if self.needed(name):
            self.require_has(name)
            with self._one_at_a_time():
                self._verify(name, pin, f"{name}’s PIN")

    def require_has(self, name: str) -> None:
        if not self.has(name):
            if not self.set_up:
                raise NotAllowed(f"{name} has no PIN yet. Run `homebase init` to set one.")
            raise NotAllowed(f"{name} has no PIN yet. Another adult can set one.", remedy="set a PIN")

    def start(self, pins: dict[str, str]) -> str:
        """Set a home's first PINs. Returns the recovery code, which is shown this once."""
        with self._db.transaction():
            if self.set_up:
                raise NotAllowed("This home already has PINs. Change one with `homebase pin NAME`.")
            for name, pin in pins.items():
                self._save_hash(name, check_new_pin(pin))
            self._context.log("pin", "The first PINs were set.", None)
            self._db.set(TOLD_OF_OPEN_NAMES, "yes")
            Secrets(self._context).follow_people()
            return self._new_code()

    def set(self, name: str, pin: str) -> None:
        """An adult who has shown their own PIN may set any member's."""
        adult = self._require_adult("set a PIN")
        with self._db.transaction():
            self._set(name, check_new_pin(pin))
            self._context.log("pin", f"{adult} set {name}’s PIN.", adult)

    def remove(self, name: str) -> None:
        """Take a child's PIN away, so that they just pick their name."""
        adult = self._require_adult("remove a PIN")
        if name in self._context.adults:
            raise BadInput(f"{name} is an adult, and every adult has a PIN. Set a new one instead.")
        with self._db.transaction():
            if not self.has(self._member(name)):
                raise BadInput(f"{name} has no PIN.")
            self.forget(name)
            self._context.log("pin", f"{adult} removed {name}’s PIN.", adult)
            self._after_pin_change(name)

    def recover(self, name: str, pin: str, code: str) -> str:
        """Set a PIN with the recovery code. That uses the code up; the new one is returned."""
        check_new_pin(pin)
        with self._one_at_a_time():
            self._verify(_RECOVERY, _plain_code(code), "the recovery code")
            with self._db.transaction():
                self._set(name, pin)
                self._context.log("pin", f"{name}’s PIN was reset with the recovery code.", None)
                return self._new_code()

    def forget(self, name: str) -> None:
        self._db.execute("DELETE FROM pins WHERE person = ?", name)

    def _member(self, name: str) -> str:
        if name not in self._context.household.members:
            raise BadInput(f"Only members of the household have PINs, and {name} is not one.")
        return name

    def _set(self, name: str, pin: str) -> None:
        was_open = name in self._context.open_names
        self._save_hash(self._member(name), pin)
        if was_open:
            self._after_pin_change(name)

    def _after_pin_change(self, child: str) -> None:
        """Whether a child has a PIN decides which secrets and rules are theirs, so work those out again."""
        Secrets(self._context).follow_people()
        for step in self._context.store.steps.having("waiting"):
            if step.person == child:
                Runner(self._context).ask_afresh(step)

    def _new_code(self) -> str:
        code = "-".join("".join(secrets.choice(_CODE_LETTERS) for _ in range(4)) for _ in range(4))
        self._save_hash(_RECOVERY, _plain_code(code))
        return code

    def _save_hash(self, name: str, secret: str) -> None:
        self._db.execute(
            "INSERT OR REPLACE INTO pins VALUES (?, ?, 0, NULL)", name, PasswordHasher().hash(secret)
        )

    def _one_at_a_time(self) -> AbstractContextManager[object]:
        """Across processes, so that guesses made together each meet the wait that the last one earned."""
        from filelock import FileLock  # slow to import, and a demo home or a child may need no PIN

        return FileLock(self._context.folder.locks / "pins")

    def _verify(self, name: str, secret: str, what: str) -> None:
        row = self._db.row("SELECT hash FROM pins WHERE person = ?", name)
        if row is None:
            raise NotAllowed("This home has no PINs yet. Run `homebase init` to set them.")
        now = time.time()
        tries = self._tally.of(name).as_of(now)
        if wait := tries.wait(now):
            self._tally.keep(name, tries)
            raise NotAllowed(f"Too many wrong tries. Try again in {math.ceil(wait)} seconds.")
        # A miss until shown otherwise, so that killing the process or filling the disk buys no free guess.
        self._tally.keep(name, Tries(tries.misses + 1, now))
        if not _matches(row["hash"], secret):
            self._context.log("pin", f"A wrong try at {what}.", None)
            raise NotAllowed(f"That is not {what}.")
        self._tally.keep(name, Tries())
