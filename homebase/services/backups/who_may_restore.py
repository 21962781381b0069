"""Who may restore: an adult of the home as it last was, and not as some old backup remembers it."""

import sqlite3
from collections.abc import Callable
from contextlib import ExitStack, closing, suppress
from pathlib import Path

from filelock import FileLock

from homebase.common.disk import write_atomically
from homebase.common.errors import BadInput
from homebase.gate.clock import Clock
from homebase.gate.context import HomeContext
from homebase.household.folder import HomeFolder
from homebase.household.names import find_member
from homebase.services.identity.pin_tries import TallyInFile
from homebase.services.identity.pins import Pins
from homebase.storage import backup_folder
from homebase.storage.backup.archive import DATABASE, HOUSEHOLD, BackupFile, opened
from homebase.storage.damage import damage_in
from homebase.storage.migrations import TooNew


def _open(folder: HomeFolder, clock: Clock, held: ExitStack) -> HomeContext:
    context = HomeContext(folder, clock)
    held.callback(context.store.db.close)
    return context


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
        return bool(db.execute("SELECT 1 FROM sqlite_master WHERE name = '_sqlite_migrations'").fetchall())


def unpack_records(
    backup: BackupFile, into: Path, home: HomeFolder, clock: Clock, held: ExitStack
) -> HomeContext:
    """The backup's database and people, opened apart from the home and brought up to this version."""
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
        return _open(folder, clock, held)
    except TooNew:
        raise TooNew(f"{backup.path} was made by a newer Homebase. Upgrade to restore it.") from None
    except sqlite3.DatabaseError as error:
        raise backup.damaged(f"its database cannot be read ({error})") from None


def open_present(
    folder: HomeFolder, staged: HomeContext, clock: Clock, held: ExitStack
) -> HomeContext | None:
    """None if the database is damaged or gone. Losing `household.yaml` does not set its PINs aside."""
    if not _holds_a_home(folder.database):
        return None
    view = HomeFolder(folder.root)
    if not _reads(view):
        view.household_file = staged.folder.household_file
    return _open(view, clock, held)


def latest_state(
    folder: HomeFolder,
    present: HomeContext | None,
    staged: HomeContext,
    work: Path,
    clock: Clock,
    held: ExitStack,
) -> HomeContext:
    """The last that is known of this home: its database, else its own latest backup, else the one given."""
    latest = present if present and (present.signed.demo or Pins(present).set_up) else None
    for number, path in enumerate([] if latest else backup_folder.newest_first(folder)):
        with suppress(BadInput), opened(path) as backup:
            own = unpack_records(backup, work / str(number), folder, clock, held)
            latest = staged if _continues(staged, own) else own
            break
    # A demo has no PINs, so restoring one over a real home would remove them.
    if known := present or latest:
        demo = known.signed.demo
    else:
        demo = folder.household().demo if folder.database.exists() and _reads(folder) else staged.signed.demo
    if demo != staged.signed.demo:
        kinds = ("a real home", "a demo")
        raise BadInput(
            f"That is a backup of {kinds[not demo]}, and this is {kinds[demo]}. "
            "Restore it into a new folder, with --home."
        )
    if latest and latest.signed.demo != demo:  # a backup left here by an earlier home
        latest = None
    return latest or staged


def _continues(later: HomeContext, earlier: HomeContext) -> bool:
    """Whether one log is the other and more. Each entry's hash covers all that came before."""
    last = earlier.store.db.row("SELECT id, hash FROM log ORDER BY id DESC LIMIT 1")
    return bool(last and later.store.db.row("SELECT 1 FROM log WHERE id = ? AND hash = ?", *last))


def admit(
    folder: HomeFolder, latest: HomeContext, by: str | None, pin_of: Callable[[str], str], *, lasting: bool
) -> str:
    """The adult's name, once they have shown their PIN. `lasting` says that `latest` is no passing copy."""
    if by is None and latest.signed.demo:
        return latest.adults[0]
    name = by and find_member(latest.signed.household(), by).name
    adult, pins = latest.require_adult(name, "restore a backup"), Pins(latest)
    if not pins.needed(adult):
        return adult
    pins.require_has(adult)
    if lasting:
        pins.verify(adult, pin_of(adult))
        return adult
    tally, pin = TallyInFile(latest.store.db, folder.locks / "restore-tries.json"), pin_of(adult)
    with FileLock(folder.locks / "restore-tries"):
        Pins(latest, tally).verify(adult, pin)
    return adult
