"""Making a backup file of a home that may be in use."""

import os
import sqlite3
import tempfile
import time
import zipfile
from collections.abc import Iterator
from datetime import datetime
from pathlib import Path

from homebase.common.disk.writing import flush_folder
from homebase.common.errors import HomebaseError
from homebase.household.folder import HomeFolder
from homebase.storage import backup_folder
from homebase.storage.backup.archive import (
    DATABASE,
    FOLDERS,
    HOUSEHOLD,
    MANIFEST,
    Manifest,
    Packed,
    opened,
    pour,
)
from homebase.storage.damage import copy_database, damage_in, damage_shown_by, damaged, why_failed


def pack(folder: HomeFolder, target: Path, now: datetime, *, with_files: bool) -> Manifest:
    """`target` appears whole and read back, or not at all."""
    folders = [name for name in FOLDERS if name != "files" or (with_files and folder.files.is_dir())]
    manifest = Manifest(made=now, folders=folders)
    with backup_folder.workspace(folder) as work:
        database = _snapshot(folder, work / DATABASE)
        beside = work if target.parent == folder.backups else target.parent
        handle, name = tempfile.mkstemp(prefix=".homebase-", suffix=".tmp", dir=beside)
        scratch = Path(name)
        try:
            with os.fdopen(handle, "wb") as file:
                with zipfile.ZipFile(file, "w") as archive:
                    _add(archive, manifest, DATABASE, database)
                    for member, path in _contents(folder, manifest):
                        _add(archive, manifest, member, path)
                    archive.writestr(MANIFEST, manifest.model_dump_json(), zipfile.ZIP_DEFLATED)
                file.flush()
                os.fsync(file.fileno())
            with opened(scratch) as written:
                written.verify()
            scratch.replace(target)
            flush_folder(target.parent)
        finally:
            scratch.unlink(missing_ok=True)
    return manifest


def pack_rolling(folder: HomeFolder, target: Path, kind: str, now: datetime) -> None:
    """An automatic backup. It leaves out `files/`, which can be huge and loses nothing to Homebase."""
    pack(folder, target, now, with_files=False)
    backup_folder.prune(folder, target, kind)


def _snapshot(folder: HomeFolder, copy: Path) -> Path:
    """Checked, so that copies of a damaged database never push the good backups out."""
    try:
        copy_database(folder.database, copy)
        damage = damage_in(copy)
    except sqlite3.DatabaseError as error:
        if not (damage := damage_shown_by(error)):
            why = why_failed(error, folder)
            raise HomebaseError(f"I can't copy {folder.database} into {folder.backups}: {why}") from None
    if damage:
        raise damaged(folder, damage)
    return copy


def _contents(folder: HomeFolder, manifest: Manifest) -> Iterator[tuple[str, Path]]:
    yield HOUSEHOLD, folder.household_file
    for name in manifest.folders:
        yield from _walk(folder.root / name, name, manifest.left_out)


def _walk(within: Path, prefix: str, left_out: list[str]) -> Iterator[tuple[str, Path]]:
    try:
        with os.scandir(within) as listing:
            entries = sorted(listing, key=lambda entry: entry.name)
    except FileNotFoundError:
        return
    for entry in entries:
        name = f"{prefix}/{entry.name}"
        spelt = name.encode(errors="replace").decode()  # a ZIP holds only names that are text
        # Rules and events are read through links. One in files/ may lead anywhere, and is not followed.
        if spelt == name and entry.is_file(follow_symlinks=not name.startswith("files/")):
            yield name, within / entry.name
        elif spelt == name and entry.is_dir(follow_symlinks=False):
            yield from _walk(within / entry.name, name, left_out)
        else:
            left_out.append(spelt)


def _add(archive: zipfile.ZipFile, manifest: Manifest, name: str, path: Path) -> None:
    try:
        source = path.open("rb")
    except FileNotFoundError:  # moved since it was listed
        manifest.left_out.append(name)
        return
    with source:
        status = os.fstat(source.fileno())
        # A ZIP's own dates start in 1980, so the true one is in the manifest.
        entry = zipfile.ZipInfo(name, time.localtime(min(max(status.st_mtime, 4e8), 4e9))[:6])
        entry.file_size, entry.external_attr = status.st_size, 0o100600 << 16
        # Most of files/ is photos, which do not shrink.
        entry.compress_type = zipfile.ZIP_STORED if name.startswith("files/") else zipfile.ZIP_DEFLATED
        with archive.open(entry, "w") as target:
            manifest.files[name] = Packed(sha256=pour(source, target), modified=status.st_mtime)
