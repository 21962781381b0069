"""The family's CalDAV calendar and its feeds: who may set them up, when they sync, and who is told."""

import re
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, replace

from filelock import FileLock, Timeout

from homebase.common.disk.writing import clear_scratch
from homebase.common.errors import BadInput, HomebaseError, NotAllowed, explain
from homebase.common.text import counted, fold, listed, one_line
from homebase.common.times import say_moment
from homebase.connectors.calendar_sync.state import FOLDER, Conflict, Keep, Links, Missing, fingerprint
from homebase.connectors.calendar_sync.status import CALDAV, Source, SyncStatus
from homebase.connectors.connections import Connection
from homebase.gate.assessing.assessor import Assessor
from homebase.gate.context import ActsAsPerson, HomeContext
from homebase.services.calendar_sync.log import SyncLog
from homebase.services.calendar_sync.run import SyncReport, SyncRun, secret_events_fingerprint
from homebase.services.connections import Connections

_PATIENCE = 90  # seconds that a person's command waits for a sync that is under way


@dataclass(frozen=True)
class SourceStatus:
    """`detail` says how it stands and, unless it is `ok`, what to do."""

    name: str
    ok: bool
    detail: str


class CalendarSync(ActsAsPerson):
    """Network libraries are imported where they are used, because the app builds this as it starts."""

    def __init__(self, context: HomeContext, person: str | None = None) -> None:
        super().__init__(context, person)
        self._home, self._connections = context.folder.root, Connections(context, person)

    def discover(self, url: str, username: str, password: str) -> list[str]:
        """The names of the account's calendars."""
        return list(self._calendars(url, username, password))

    def connect_caldav(self, url: str, username: str, password: str, calendar: str | None = None) -> str:
        """Returns the calendar's name. The next sync merges it with the folder, and deletes nothing."""
        self._require_adult("connect a calendar")
        found = self._calendars(url, username, password)
        names = [name for name in found if calendar is None or fold(name) == fold(calendar)]
        if len(names) != 1:
            raise BadInput(f"Say which calendar: {listed(found, 'or')}.", remedy="choose a calendar")
        with self._locked(_PATIENCE) as health:
            settings = {"url": found[names[0]], "username": username, "calendar": names[0]}
            self._connections.put("caldav", "", settings, password)
            health.sources[CALDAV] = Source(name=CALDAV)
        return names[0]

    def disconnect_caldav(self) -> None:
        """The events stay, both here and on the server."""
        with self._locked(_PATIENCE):
            self._connections.remove("caldav", "")

    def subscribe(self, name: str, url: str) -> SyncReport:
        """Follow a feed, or give one a new address. Nothing is saved unless it downloads."""
        from homebase.connectors.calendar_sync.feeds import download

        self._require_adult("subscribe to a feed")
        name, run = self._feed_name(name), SyncRun(self._context)
        if not re.fullmatch(r"\w[\w '’&-]{0,39}", name):
            raise BadInput("Give the feed a short name made of words, like School.")
        run.proceed()
        found = download(url, {}, self._context.calendar, self._connections.require_reachable)
        with self._locked(_PATIENCE) as health:
            self._connections.put("feed", name, {}, url)
            run.keep(health.of(name), found)
        return self._shown(run.report)

    def unsubscribe(self, name: str) -> None:
        with self._locked(_PATIENCE):
            self._connections.remove("feed", self._feed_name(name))

    def due(self) -> bool:
        """Whether there is a change to push, or a source has waited out its interval or its back-off."""
        sources = self._sources()
        with suppress(HomebaseError):
            health = SyncStatus.load(self._home)
            waiting = health.sources.keys() - sources or any(self._is_due(health.of(s)) for s in sources)
            return bool(waiting) and not self._context.paused_by
        return False

    def sync(self, *, everything: bool = False, missing: Missing | None = None) -> SyncReport:
        """Sync the sources that are due, or all of them if none is. Faults are reported, not raised.

        `missing` is an adult's word on many events that vanished at once.
        """
        adult = self._require_adult("decide about vanished events") if missing else None
        run = SyncRun(self._context, adult)
        try:
            run.proceed()
            with self._locked(_PATIENCE if everything else 0) as health:
                sources = self._sources()
                due = [] if everything or missing else [s for s in sources if self._is_due(health.of(s))]
                for name in due or sources:
                    run.sync(sources[name], health.of(name), missing)
                run.report.conflicts = self._conflicts()
                run.tell_of(run.report.conflicts)
        except HomebaseError as error:
            run.report.skipped = str(error)
        return self._shown(run.report)

    def log_what_was_cut_off(self) -> None:
        """If a sync was killed, log its last changes now, without waiting for the next."""
        with suppress(HomebaseError), self._locked(0):
            pass

    def conflicts(self) -> list[Conflict]:
        if not self._sees_whole_calendar():
            raise NotAllowed("Conflicts are for those who see the whole calendar. Ask an adult who does.")
        return self._conflicts()

    def _conflicts(self) -> list[Conflict]:
        return list(Links.load(self._home).conflicts.values()) if CALDAV in self._sources() else []

    def resolve(self, event: str, keep: Keep) -> SyncReport:
        """Keep one version of an event (its title or UID), and sync. The other goes to `.sync/removed/`."""
        from homebase.connectors.calendar_sync.two_way import settle

        adult = self._require_adult("resolve a calendar conflict")
        run = SyncRun(self._context, adult)
        if keep not in ("mine", "theirs"):
            raise BadInput(f"Keep mine or theirs, not {keep!r}.")
        titled = [each.uid for each in self._conflicts() if fold(each.title) == fold(event)]
        if len(titled) > 1:
            raise BadInput(f"Several are called “{event}”. Give the UID: {listed(titled, 'or')}.")
        run.proceed()
        with self._locked(_PATIENCE), self._store.db.transaction():
            links = Links.load(self._home)
            if not (conflict := links.conflicts.get(titled[0] if titled else event)):
                raise BadInput(
                    "That event is in no conflict. `homebase calendar conflicts` lists those that are."
                )
            kept = (
                f"this home's version: {conflict.mine}"
                if keep == "mine"
                else f"the server's version: {conflict.theirs}"
            )
            run.record(f"{adult} resolved “{conflict.title}” by keeping {kept}.")
            settle(self._home, self._context.calendar, links, conflict, keep)
            run.tell_of(list(links.conflicts.values()))
        return self.sync(everything=True)

    def status(self) -> list[SourceStatus]:
        """One for each source, from what the last sync found. Uses no network."""
        health, now, found = SyncStatus.load(self._home), self._context.now(), []
        for source in map(health.of, self._sources()):
            troubles = [*filter(None, [source.staleness(now)]), *source.warnings]
            if source.name == CALDAV and health.conflicts:
                troubles.append(
                    f"{counted(health.conflicts, 'conflict')}: see `homebase calendar conflicts`."
                )
            detail = " ".join(troubles[:3]) or f"Synced {say_moment(source.succeeded or now)}."
            found.append(SourceStatus(source.label, not troubles, detail))
        return found

    def _sees_whole_calendar(self) -> bool:
        return Assessor(self._context).view(self._person).sees_whole_calendar

    def _shown(self, report: SyncReport) -> SyncReport:
        """Titles are calendar content, which a house rule or a secret can keep from this person."""
        if self._sees_whole_calendar():
            return report
        blank = {"title": "", "mine": "", "theirs": "", "text": None}
        conflicts = [each.model_copy(update=blank) for each in report.conflicts]
        return replace(report, changes=[], warnings=[], conflicts=conflicts)

    def _calendars(self, url: str, username: str, password: str) -> dict[str, str]:
        from homebase.connectors.calendar_sync.server import find_calendars

        SyncRun(self._context).proceed()
        return find_calendars(url, username, password, self._connections.require_reachable)

    def _sources(self) -> dict[str, Connection]:
        return {each.name: each for each in self._connections.every() if each.kind in ("caldav", "feed")}

    def _feed_name(self, name: str) -> str:
        return next((known for known in self._sources() if fold(known) == fold(name)), one_line(name))

    def _is_due(self, source: Source) -> bool:
        if source.is_due(self._context.now()):
            return True
        if source.name != CALDAV or source.failures:
            return False
        files = self._context.calendar.index().files
        folder = fingerprint({name: file.digest for name, file in files.items()})
        return source.folder != folder + secret_events_fingerprint(self._context)

    def _clear_up(self) -> None:
        """After a sync that was killed. The transaction takes back its last file, before that can be read."""
        with self._store.db.transaction():
            SyncLog(self._context).flush()
        clear_scratch(self._home / FOLDER)

    @contextmanager
    def _locked(self, patience: float) -> Iterator[SyncStatus]:
        """Hold the lock that every process takes to sync. Afterwards, forget what is no longer connected."""
        try:
            with FileLock(self._context.folder.locks / "calendar-sync", timeout=patience):
                self._clear_up()
                health = SyncStatus.load(self._home)
                before = health.model_copy(deep=True)
                try:
                    yield health
                finally:
                    for name in health.sources.keys() - self._sources():
                        feed = self._context.calendar.feeds.path(name)
                        (Links.path(self._home) if name == CALDAV else feed).unlink(missing_ok=True)
                        del health.sources[name]
                    health.conflicts = len(self._conflicts())
                    if health != before:
                        health.save(self._home)
        except Timeout:
            raise HomebaseError("Another sync is under way. Try again in a moment.") from None
        except OSError as error:
            raise HomebaseError(explain(error)) from None
