"""Restoring a home. It needs no open home, since the one to be restored may be damaged or gone."""

from collections.abc import Callable
from contextlib import ExitStack
from dataclasses import dataclass
from datetime import UTC, datetime
from functools import partial
from pathlib import Path

from filelock import FileLock, Timeout

from homebase.authority.steps import OPEN, Step
from homebase.common.errors import BadInput, HomebaseError
from homebase.gate.clock import Clock
from homebase.gate.context import HomeContext
from homebase.gate.grants import end_grants
from homebase.gate.queue.runner import Runner
from homebase.household.folder import HomeFolder
from homebase.services.backups.carry_over import carry_over, carry_secrets, renamed_between
from homebase.services.backups.home_versions import HomeVersions
from homebase.services.backups.restore_report import what_returns
from homebase.services.backups.swap_in import HalfRestored, remove_if_empty, swap_in
from homebase.services.pausing import pause_store
from homebase.storage import Store, backup_folder
from homebase.storage.backup.archive import DATABASE, HOUSEHOLD, BackupFile, opened
from homebase.storage.calendar.scanner import Progress

_PATIENCE = 60
_WHY = "The home was restored from a backup, and this may have happened since. If not, ask again."


@dataclass(frozen=True)
class Restored:
    made: datetime
    with_files: bool
    kept: Path | None  # where everything that was replaced now is
    called_off: list[Step]
    paused: bool
    log_break: str | None
    notes: list[str]  # who and what has authority again, or has lost it


def restore(
    folder: HomeFolder,
    file: Path,
    by: str | None,
    pin_of: Callable[[str], str],
    clock: Clock | None = None,
    progress: Progress | None = None,
) -> Restored:
    """Nothing in the home changes until all of `file` has been checked and an adult has shown their PIN."""
    with opened(file) as backup, ExitStack() as held:
        for made in (folder.root, folder.locks, folder.backups):
            if not made.exists():
                made.mkdir(mode=0o700, parents=True)
                held.callback(remove_if_empty, made)
        open_home = partial(HomeContext, clock=clock or (lambda: datetime.now(UTC)), progress=progress)
        versions = HomeVersions(folder, backup, open_home, held)
        if clock and not versions.latest.signed.demo:
            raise BadInput("The clock can be set only in a demo home.", remedy="use the real clock")
        return _restore(folder, backup, versions, versions.admit(by, pin_of), held)


def _restore(
    folder: HomeFolder, backup: BackupFile, versions: HomeVersions, adult: str, held: ExitStack
) -> Restored:
    staged, present, latest = versions.staged, versions.present, versions.latest
    backup.unpack(staged.folder.root, backup.manifest.files.keys() - {DATABASE, HOUSEHOLD})
    try:
        for name in ("backup", "calendar-sync", "phones", "mailbox"):
            held.enter_context(FileLock(folder.locks / name, timeout=_PATIENCE))
    except Timeout:
        raise HomebaseError("A sync or a backup is under way. Try again in a moment.") from None

    now, paused_by = staged.now(), (present or latest).paused_by
    made, log_break = backup.manifest.made.astimezone(now.tzinfo), staged.store.log.first_break()
    kept = backup_folder.free_name(folder.backups, f"replaced-{now:%Y-%m-%d-%H%M%S}")
    if present:
        present.store.secrets.saved.keep_copy()
        present.store.renames.saved.keep_copy()
    # What the adult is called in the backup.
    restorer = {new: old for old, new in renamed_between(staged, latest).items()}.get(adult, adult)
    with staged.store.db.transaction():
        notes = carry_over(latest, staged) + carry_secrets(folder, staged, restorer, backup.manifest)
        summary = f"{restorer} restored the home from {backup.path.name}, made on {made:%Y-%m-%d at %H:%M}."
        staged.store.log.append("restore", now, decided_by=restorer, summary=" ".join([summary, *notes]))
        called_off = [
            step.seen_by(restorer, (*staged.adults, restorer))
            for step in _call_off_unfinished(staged, restorer)
        ]
        notes += what_returns(folder, present, staged, adult, restorer)  # not for the log: children read it
        staged.store.db.set("paused_by", paused_by)
    # So nothing acts on half a home, even after a crash; and the copy that is kept never acts either.
    if present:
        pause_store(present.store, adult, now)
    try:
        swap_in(staged.folder, folder, backup.manifest.folders, kept, sound=present is not None)
    except BaseException as error:
        if present and not paused_by and not isinstance(error, HalfRestored):
            _end_own_pause(present.store, adult, now)
        raise
    finally:
        remove_if_empty(kept)
    folder.make_private()
    with_files, replaced = "files" in backup.manifest.folders, kept if kept.exists() else None
    return Restored(made, with_files, replaced, called_off, bool(paused_by), log_break, notes)


def _end_own_pause(store: Store, adult: str, now: datetime) -> None:
    """End the pause that a failed restore began."""
    with store.db.transaction():
        store.db.set("paused_by", None)
        summary = "The restore failed, so the home is as it was and no longer paused."
        store.log.append("restore", now, decided_by=adult, summary=summary)


def _call_off_unfinished(staged: HomeContext, adult: str) -> list[Step]:
    """Whatever the backup still meant to do may since have been done. Returns the steps called off."""
    store, now = staged.store, staged.now()
    # Phones may have had these messages already, and their buttons may have been used.
    store.db.execute("DELETE FROM push_tokens")
    store.db.execute(
        """UPDATE connections SET settings = json_set(settings, '$.after',
            (SELECT CAST(coalesce(max(id), 0) AS TEXT) FROM messages)) WHERE kind = 'phone'"""
    )
    store.incoming.end_all()
    store.db.execute("DELETE FROM conversations")  # a "yes" must not answer a question from back then

    runner, steps = Runner(staged), store.steps.having(*OPEN)
    for step in steps:
        runner.close(step, "expired" if step.outcome == "incomplete" else "uncertain", _WHY, by=adult)
    end_grants(store, now, adult, "The restore")  # their uses since then are not counted

    store.db.set("restored_at", now.isoformat())  # a routine that fell due before this may have run
    return steps
