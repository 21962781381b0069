"""Opening the versions of a home that a restore goes by, and checking who may restore it."""

import sqlite3
from collections.abc import Callable
from contextlib import ExitStack, closing, suppress
from pathlib import Path

from filelock import FileLock

from homebase.common.disk.writing import write_atomically
from homebase.common.errors import BadInput
from homebase.gate.context import HomeContext
from homebase.household.folder import HomeFolder
from homebase.household.names import find_member
from homebase.services.identity.pin_tries import TallyInFile
from homebase.services.identity.pins import Pins
from homebase.storage import backup_folder
from homebase.storage.backup.archive import DATABASE, HOUSEHOLD, BackupFile, opened
from homebase.storage.damage import damage_in
from homebase.storage.migrations import TooNew, applied_migrations


class HomeVersions:
    """`staged` is the backup, unpacked, and `present` is the home as it stands, if it can be opened.

    `latest` says who may restore: an adult of the home as it last was, not as an old backup remembers it.
    """

    def __init__(
        self,
        folder: HomeFolder,
        backup: BackupFile,
        open_home: Callable[[HomeFolder], HomeContext],
        held: ExitStack,
    ) -> None:
        self._folder, self._open_home, self._held = folder, open_home, held
        self._work = held.enter_context(backup_folder.workspace(folder))
        self.staged = self._unpack(backup, "staged")
        self.present = self._open_present()
        self.latest = self._find_latest()

    def admit(self, by: str | None, pin_of: Callable[[str], str]) -> str:
        """The adult's name, once they have shown their PIN."""
        folder, latest = self._folder, self.latest
        if by is None and latest.signed.demo:
            return latest.adults[0]
        name = by and find_member(latest.household, by).name
        adult, pins = latest.require_adult(name, "restore a backup"), Pins(latest)
        if not pins.needed(adult):
            return adult
        pins.require_has(adult)
        if latest is self.present:
            pins.verify(adult, pin_of(adult))
            return adult
        # An unpacked backup is thrown away, and would take the count of wrong tries with it.
        tally, pin = TallyInFile(latest.store.db, folder.locks / "restore-tries.json"), pin_of(adult)
        with FileLock(folder.locks / "restore-tries"):
            Pins(latest, tally=tally).verify(adult, pin)
        return adult

    def _open(self, folder: HomeFolder) -> HomeContext:
        context = self._open_home(folder)
        self._held.callback(context.store.db.close)
        return context

    def _unpack(self, backup: BackupFile, name: str) -> HomeContext:
        """The backup's database and people, opened apart from the home and brought up to this version."""
        into, home = self._work / name, self._folder
        into.mkdir(mode=0o700)
        folder = HomeFolder(into)
        backup.unpack(into, backup.manifest.files.keys() & {DATABASE, HOUSEHOLD})
        if not _holds_a_home(folder.database):
            raise backup.damaged("its database cannot be read")
        if not _reads(folder):  # it was half edited when the backup was made
            if not _reads(home):
                raise backup.damaged(f"its {HOUSEHOLD} cannot be read")
            write_atomically(folder.household_file, home.household_file.read_bytes())
        try:
            return self._open(folder)
        except TooNew:
            raise TooNew(f"{backup.path} was made by a newer Homebase. Upgrade to restore it.") from None
        except sqlite3.DatabaseError as error:
            raise backup.damaged(f"its database cannot be read ({error})") from None

    def _open_present(self) -> HomeContext | None:
        """None if the database is damaged or gone. Losing `household.yaml` does not set its PINs aside."""
        if not _holds_a_home(self._folder.database):
            return None
        view = HomeFolder(self._folder.root)
        if not _reads(view):
            view.household_file = self.staged.folder.household_file
        return self._open(view)

    def _find_latest(self) -> HomeContext:
        """The last that is known of this home: its database, its own latest backup, or the one given."""
        folder, present, staged = self._folder, self.present, self.staged
        latest = present if present and (present.signed.demo or Pins(present).set_up) else None
        for number, path in enumerate([] if latest else backup_folder.newest_first(folder)):
            with suppress(BadInput), opened(path) as backup:
                own = self._unpack(backup, str(number))
                latest = staged if _continues(staged, own) else own
                break
        # A demo has no PINs, so restoring one over a real home would remove them.
        if known := present or latest:
            demo = known.signed.demo
        else:
            demo = (
                folder.household().demo if folder.database.exists() and _reads(folder) else staged.signed.demo
            )
        if demo != staged.signed.demo:
            kinds = ("a real home", "a demo")
            raise BadInput(
                f"That is a backup of {kinds[not demo]}, and this is {kinds[demo]}. "
                "Restore it into a new folder.",
                remedy="choose another folder",
            )
        if latest and latest.signed.demo != demo:  # a backup left here by an earlier home
            latest = None
        return latest or staged


def _reads(folder: HomeFolder) -> bool:
    try:
        folder.household()
    except BadInput:
        return False
    return True


def _holds_a_home(database: Path) -> bool:
    """Opening an empty database would set up a new home in it."""
    if not database.is_file() or damage_in(database):
        return False
    with closing(sqlite3.connect(database)) as db:
        return bool(applied_migrations(db))


def _continues(later: HomeContext, earlier: HomeContext) -> bool:
    """Whether one log is the other and more. Each entry's hash covers all that came before."""
    last = earlier.store.db.row("SELECT id, hash FROM log ORDER BY id DESC LIMIT 1")
    return bool(last and later.store.db.row("SELECT 1 FROM log WHERE id = ? AND hash = ?", *last))
