"""Where readings are kept, with unfinished runs and the record of the holdout's openings."""

import hashlib
import json
import shlex
from collections.abc import Iterator
from contextlib import suppress
from datetime import datetime
from itertools import islice
from pathlib import Path

from pydantic import ValidationError

from homebase.common.disk.encodings import decode
from homebase.common.disk.writing import write_atomically
from homebase.common.errors import BadInput
from homebase.evaluation.items import Result
from homebase.evaluation.names import HOLDOUTS, MINE, own_suite
from homebase.evaluation.reading import Reading, Setup
from homebase.household.folder import HomeFolder, default_folder, shipped
from homebase.session import Session

_OPENINGS = "openings.jsonl"


class UnfinishedRun:
    """The results of a run so far, one to a line."""

    def __init__(self, path: Path) -> None:
        self._path = path

    def results(self) -> dict[str, Result]:
        found = {}
        for line in _lines(self._path):
            with suppress(ValidationError):  # a line that was cut short is simply run again
                result = Result.model_validate_json(line)
                found[result.id] = result
        return found

    def add(self, result: Result) -> None:
        _append(self._path, result.model_dump_json())

    def discard(self) -> None:
        self._path.unlink(missing_ok=True)


class SavedReadings:
    """Readings belong to the machine. Those of `mine` hold a family's words, and stay in its home."""

    def __init__(self, home: HomeFolder) -> None:
        self._shared, self._own = default_folder("readings"), own_suite(home).parent / "readings"

    def unfinished(self, setup: Setup) -> UnfinishedRun:
        name = hashlib.sha256(setup.model_dump_json().encode()).hexdigest()[:16]
        return UnfinishedRun(self._folder(setup) / f"unfinished-{name}.jsonl")

    def save(self, reading: Reading) -> None:
        path = self._folder(reading) / f"{reading.at:%Y%m%dT%H%M%S%f}-{reading.id}.json"
        write_atomically(path, reading.model_dump_json())

    def newest_first(self, reader: Session | None = None) -> Iterator[Reading]:
        """Those of the family's own suite quote its log, so only an adult's session is given them."""
        folders = [self._shared, self._own] if reader and reader.is_adult else [self._shared]
        paths = (path for folder in folders for path in folder.glob("*.json"))
        for path in sorted(paths, key=lambda path: path.name, reverse=True):
            with suppress(BadInput):  # one damaged file must not hide the rest
                yield _read(path)

    def helps_to_plan(self, model: str) -> bool:
        """Whether its latest `requests` reading beats that of the reader alone."""
        readings = [one for one in self.newest_first() if (one.suite, one.planner) == ("requests", "auto")]
        theirs = next((one for one in readings if one.valid and model in shlex.split(one.command)), None)
        alone = (
            one
            for one in readings
            if theirs and one.model_hash is None and one.suite_hash == theirs.suite_hash
        )
        return any(theirs and len(theirs.failures) < len(one.failures) for one in islice(alone, 1))

    def find(self, name: str | None, reader: Session | None = None) -> Reading:
        """A reading by its id or file; for a suite's name, its latest; with no name, the latest of all."""
        if name and name.lower().endswith(".json"):
            return _read(Path(name))
        for reading in self.newest_first(reader):
            if name in (None, reading.id, reading.suite):
                return reading
        if name and Path(name).is_file():
            return _read(Path(name))
        raise BadInput(f"There is no reading {f'{name!r}' if name else 'yet'}. `homebase eval` lists them.")

    def record_opening(self, holdout: str, setup: Setup, at: datetime) -> int:
        """How many times the holdout has now been opened, here and by the project."""
        opening = {"at": at.isoformat(), "holdout": holdout} | setup.model_dump()
        _append(self._shared / _OPENINGS, json.dumps(opening))
        lines = {*_lines(self._shared / _OPENINGS), *_lines(shipped("evals") / _OPENINGS)}
        # An opening that names no holdout was of the first. Lines are not parsed, as a crash can tear one.
        unnamed = sum(b'"holdout":' not in line for line in lines) if holdout == HOLDOUTS[0] else 0
        return unnamed + sum(f'"holdout": "{holdout}"'.encode() in line for line in lines)

    def _folder(self, setup: Setup) -> Path:
        return self._own if setup.suite == MINE else self._shared


def _read(path: Path) -> Reading:
    try:
        return Reading.model_validate_json(decode(path.read_bytes(), str(path)))
    except OSError as error:
        raise BadInput(f"I can't read {path}: {error.strerror}.") from None
    except ValidationError:
        raise BadInput(f"{path} is not a reading. Save one as JSON.", remedy="save a reading") from None


def _lines(path: Path) -> list[bytes]:
    return [line for line in path.read_bytes().splitlines() if line] if path.exists() else []


def _append(path: Path, line: str) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    with path.open("ab") as file:
        file.write(f"\n{line}".encode())  # the break comes first, to close a line that was cut short
