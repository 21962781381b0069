"""One calendar sync, as the home sees it: the pause, the log and the notices to adults."""

import json
from collections.abc import Iterator
from contextlib import closing, contextmanager, nullcontext
from dataclasses import dataclass, field
from datetime import timedelta
from typing import TYPE_CHECKING

from homebase.common.disk.writing import write_atomically
from homebase.common.errors import HomebaseError, KeyringLocked, explain
from homebase.connectors.calendar_sync.state import Conflict, Missing, fingerprint
from homebase.connectors.calendar_sync.status import CALDAV, Source
from homebase.connectors.connections import Connection
from homebase.gate.context import HomeContext
from homebase.services.calendar_sync.log import SyncLog
from homebase.storage.calendar.files import advised
from homebase.storage.secrets import thing

if TYPE_CHECKING:
    from homebase.connectors.calendar_sync.feeds import Download

_EMPTY_FEED = "It came back with no events. If it is still empty after a day, I will believe it."


@dataclass
class SyncReport:
    changes: list[str] = field(default_factory=list)
    errors: list[str] = field(default_factory=list)  # each about a whole source
    warnings: list[str] = field(default_factory=list)  # each about one event
    conflicts: list[Conflict] = field(default_factory=list)
    vanished: bool = False  # it stopped because many events went at once, and an adult must decide
    skipped: str | None = None  # why the sync did not run, or stopped


class Paused(HomebaseError):
    pass


def secret_events_fingerprint(context: HomeContext) -> str:
    """A fingerprint of which events are secret. When it changes, a sync is due."""
    uids = {uid: "" for secret in context.store.secrets.every() for uid in secret.keys_of("event")}
    return fingerprint(uids) if uids else ""


class SyncRun:
    """No transaction here is open while the network is used."""

    def __init__(self, context: HomeContext, adult: str | None = None) -> None:
        self._context, self._store, self._log = context, context.store, SyncLog(context, adult)
        self._reachable = context.connections.require_reachable
        self.report = SyncReport()

    def sync(self, connection: Connection, source: Source, missing: Missing | None) -> None:
        self.proceed()
        try:
            secret = connection.secret()
            if secret is None:
                raise HomebaseError(
                    f"Its secret is not in the keyring. Connect it again, or set {connection.variable}."
                )
            if source.name == CALDAV:
                self._mirror(connection.settings, secret, source, missing)
            else:
                self._follow(secret, source)
        except Paused:
            raise
        except (HomebaseError, OSError) as error:
            now = self._context.now()
            if isinstance(error, KeyringLocked):  # no server was troubled, so there is no need to back off
                source.failures = 0
            source.fail(now, explain(error))
            self.report.errors += filter(None, [source.staleness(now)])

    def _mirror(
        self, settings: dict[str, str], password: str, source: Source, missing: Missing | None
    ) -> None:
        from homebase.connectors.calendar_sync.server import Server
        from homebase.connectors.calendar_sync.two_way import TwoWaySync, Vanished

        context, hidden = self._context, secret_events_fingerprint(self._context)
        with closing(Server(settings["url"], settings["username"], password, self._reachable)) as server:
            for answer in (missing, None):
                try:
                    outcome = TwoWaySync(
                        context.folder.root, context.calendar, server, self, context.now()
                    ).run(answer)
                except Vanished as vanished:
                    self._tell_once("vanished", {"events": f"{source.label} has stopped syncing. {vanished}"})
                    self.report.vanished = True
                    raise
                if not outcome.raced:
                    break
        self._tell_once("vanished", {})
        source.folder = outcome.folder + hidden
        self._succeed(source, outcome.warnings)

    def _follow(self, url: str, source: Source) -> None:
        from homebase.connectors.calendar_sync.feeds import download

        calendar = self._context.calendar
        copy = calendar.feeds.indexes().get(source.name)
        found = download(url, source.validators if copy else {}, calendar, self._reachable)
        if found and not (found.document.entries or found.document.has_messages) and copy and copy.files:
            source.empty_since = source.empty_since or self._context.now()
            if self._context.now() - source.empty_since < timedelta(days=1):
                raise HomebaseError(_EMPTY_FEED)
        self.keep(source, found)

    def keep(self, source: Source, found: "Download | None") -> None:
        """Save what a feed gave. None means that it has not changed."""
        from homebase.connectors.calendar_sync.feeds import new_copy

        warnings = source.warnings
        if found:
            self.proceed()
            if copy := new_copy(self._context.calendar, source.name, found.document):
                with self._store.db.transaction():
                    write_atomically(self._context.calendar.feeds.path(source.name), copy.text)
                    self.record(copy.change)
            source.validators = found.validators
            warnings = [
                advised(fault, ", so it was left out. Tell the feed's owner.")
                for fault in found.document.faults
            ]
        self._succeed(source, warnings)

    def _succeed(self, source: Source, warnings: list[str]) -> None:
        source.succeed(self._context.now(), warnings)
        self.report.warnings += [f"{source.label}: {warning}" for warning in warnings]

    def proceed(self) -> None:
        if self._context.paused_by:
            raise Paused(
                "Homebase is paused, so the calendar is not synced. An adult can run `homebase resume`."
            )

    def is_secret(self, uid: str, *, wait: bool) -> bool:
        # An event's file is written just before its secret commits.
        with self._store.db.transaction() if wait else nullcontext():
            return any(thing("event", uid) in secret.things for secret in self._store.secrets.every())

    def replace(self, name: str, old: bytes | None, new: str | None, change: str | None) -> bool:
        from homebase.connectors.calendar_sync.two_way import replace_file

        # Tools edit the calendar inside a transaction, so this one keeps other processes' edits out.
        with self._store.db.transaction():
            replaced = replace_file(self._context.folder.root, self._context.folder.calendar, name, old, new)
            if replaced and change:
                self._log.note(change)
        self.report.changes += [change] if replaced and change else []
        return replaced

    @contextmanager
    def sending(self, title: str, change: str) -> Iterator[None]:
        from homebase.connectors.calendar_sync.server import Refused

        self._log.note(f"A change to “{title}” may have reached the server. The next sync will check.")
        try:
            yield
        except Refused:
            self._log.amend(None)
            raise
        self._log.amend(change)
        self.report.changes.append(change)

    def flush(self) -> None:
        self._log.flush()

    def record(self, change: str) -> None:
        self._log.append(change)
        self.report.changes.append(change)

    def tell_of(self, conflicts: list[Conflict]) -> None:
        notices = {
            each.uid: f"“{each.title}” was changed both here and on the shared calendar, and I kept both.\n"
            f"Here: {each.mine}\nThere: {each.theirs}\nChoose one with `homebase calendar resolve`."
            for each in conflicts
        }
        self._tell_once("conflicts", notices)

    def _tell_once(self, topic: str, notices: dict[str, str]) -> None:
        """Send the notices whose keys are new. The keys are in the database, to commit with the telling."""
        db, key = self._store.db, f"calendar_sync_told_{topic}"
        with db.transaction():
            told = json.loads(db.get(key) or "[]")
            news = [notice for name, notice in notices.items() if name not in told]
            for notice in news:
                self._log.append(notice.splitlines()[0])
            if len(news) > 3:
                news = [
                    f"{len(news)} events differ on the shared calendar. See `homebase calendar conflicts`."
                ]
            for notice in news:
                self._context.tell_adults(notice)
            if told != sorted(notices):
                db.set(key, json.dumps(sorted(notices)))
