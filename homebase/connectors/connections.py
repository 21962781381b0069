"""The outside services that an adult has set up. Their secrets live in the keyring or the environment."""

import ipaddress
import json
import os
import re
from contextlib import suppress
from dataclasses import dataclass
from urllib.parse import urlsplit

from homebase.common.errors import BadInput, HomebaseError, KeyringLocked
from homebase.connectors import system_keyring
from homebase.connectors.system_keyring import NoKeyring
from homebase.storage.database import Database

PERSONAL = ("phone", "address", "apprise")  # the kinds that are named for someone
_TO_DROP = "secrets_to_drop"


@dataclass(frozen=True)
class Connection:
    kind: str
    name: str
    settings: dict[str, str]
    vault: str  # this home's name in the keyring

    @property
    def variable(self) -> str:
        """The environment variable that holds the secret where there is no keyring."""
        return "_".join(("HOMEBASE", *re.findall(r"\w+", f"{self.kind} {self.slot}".upper()), "SECRET"))

    @property
    def slot(self) -> str:
        """The name that its secret is kept under, which does not change when its person is renamed."""
        return self.settings.get("slot", self.name)

    @property
    def entry(self) -> str:
        return f"{self.kind}:{self.slot}"

    def secret(self) -> str | None:
        """None if there is none. Raises KeyringLocked if that cannot be told."""
        return os.environ.get(self.variable) or system_keyring.read(self.vault, self.entry)

    def require_secret(self) -> str:
        if secret := self.secret():
            return secret
        raise HomebaseError(
            f"The secret for {f'{self.kind} {self.name}'.strip()} is not in this process’s keyring, "
            f"and {self.variable} is not set."
        )

    def keep_secret(self, secret: str) -> None:
        if os.environ.get(self.variable) == secret:
            return
        try:
            system_keyring.write(self.vault, self.entry, secret)
        except NoKeyring:
            raise NoKeyring(
                f"This machine has no keyring to keep the secret in. Set {self.variable} to it, here and "
                "wherever Homebase runs, and connect again."
            ) from None


def secret_in_environment(kind: str, name: str = "") -> str | None:
    return os.environ.get(Connection(kind, name, {}, "").variable) or None


def is_loopback(host_or_url: str) -> bool:
    try:
        host = urlsplit(host_or_url).hostname if "://" in host_or_url else host_or_url
        return host == "localhost" or ipaddress.ip_address(host or "").is_loopback
    except ValueError:
        return False


class SavedConnections:
    """The connections in a home's database. A `demo` home may reach only this machine."""

    def __init__(self, db: Database, demo: bool) -> None:
        self._db, self._demo = db, demo

    def every(self, kind: str | None = None) -> list[Connection]:
        vault = self._db.get("vault") or ""
        rows = self._db.rows("SELECT * FROM connections ORDER BY kind, name")
        return [
            Connection(r["kind"], r["name"], json.loads(r["settings"]), vault)
            for r in rows
            if kind in (None, r["kind"])
        ]

    def get(self, kind: str, name: str = "") -> Connection | None:
        return next((connection for connection in self.every(kind) if connection.name == name), None)

    def keep_secrets_through(self, renamed: dict[str, str]) -> None:
        """Before a rename, note where each secret is kept: the keyring and environment keep the old name."""
        for own in self.every("apprise"):
            if own.name in renamed:
                query = "UPDATE connections SET settings = ? WHERE kind = ? AND name = ?"
                self._db.execute(query, json.dumps(own.settings | {"slot": own.slot}), own.kind, own.name)

    def forget_person(self, name: str) -> None:
        """Disconnect someone who has left, so that their phone or address does not pass to a namesake."""
        for connection in filter(None, (self.get(kind, name) for kind in PERSONAL)):
            self._db.execute("DELETE FROM connections WHERE kind = ? AND name = ?", connection.kind, name)
            self._note_to_drop(connection)
            self.drop_old_secrets()

    def _to_drop(self) -> list[str]:
        return list(json.loads(self._db.get(_TO_DROP) or "[]"))

    def _note_to_drop(self, connection: Connection) -> None:
        self._db.set(_TO_DROP, json.dumps([*self._to_drop(), connection.entry]))

    def drop_old_secrets(self) -> None:
        """Delete the secrets of what was disconnected. A locked keyring leaves that for later."""
        with suppress(KeyringLocked):
            for entry in self._to_drop():
                if all(entry != connection.entry for connection in self.every()):
                    system_keyring.delete(self._db.get("vault") or "", entry)
                with self._db.transaction():
                    self._db.set(_TO_DROP, json.dumps([other for other in self._to_drop() if other != entry]))

    def require_reachable(self, host_or_url: str) -> None:
        if self._demo and not is_loopback(host_or_url):
            raise BadInput(
                "A demo home sends nothing off this machine. Set up a real one with `homebase init`."
            )
