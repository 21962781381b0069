"""A change to the folder, kept whole so that it can be undone."""

from contextlib import suppress
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

from homebase.common.disk.writing import remove_file, write_atomically
from homebase.common.errors import HomebaseError
from homebase.common.records import Attendee, Event

if TYPE_CHECKING:
    from homebase.storage.calendar.cancellations import Cancellation
    from homebase.storage.calendar.entries import Entry

Snapshot = dict[str, str | None]  # file name -> its text, or None when there is no such file


@dataclass(frozen=True)
class Change:
    before: Snapshot
    after: Snapshot

    def then(self, later: "Change") -> "Change":
        return Change(later.before | self.before, self.after | later.after)


@dataclass(frozen=True)
class Details:
    """What to change of an event, besides its time. None leaves a detail alone; an empty one erases it."""

    title: str | None = None
    location: str | None = None
    notes: str | None = None
    whose: tuple[str, ...] | None = None
    dropoff: str | None = None
    pickup: str | None = None
    invited: tuple[Attendee, ...] = ()
    uninvited: tuple[Attendee, ...] = ()

    def given(self) -> dict[str, Any]:
        """Those that replace a field of an Event, by its name."""
        said = vars(self).items()
        return {name: value for name, value in said if value is not None and not name.endswith("invited")}

    def applied_to(self, event: Event) -> Event:
        going = dict.fromkeys((*event.attendees, *self.invited))
        return replace(
            event, **self.given(), attendees=tuple(one for one in going if one not in self.uninvited)
        )


class Removal(NamedTuple):
    """What an organiser's cancellation would do."""

    event: Event  # the first occurrence that would go
    change: Change


@dataclass(frozen=True)
class ImportPlan:
    """What an import would do. A series counts as one event."""

    new: int
    updated: int
    unchanged: int
    skipped: list[str]
    # Each event that is news, with the text that it is saved as.
    texts: dict["Entry", str] = field(default_factory=dict, repr=False, compare=False)
    cancellations: list["Cancellation"] = field(default_factory=list)  # `apply_import` leaves them alone
    # Each of those events as it is here, if it is, and as it would be.
    versions: list[tuple["Entry | None", "Entry"]] = field(default_factory=list, repr=False, compare=False)


def write_change(folder: Path, change: Change) -> None:
    """Write every file, or put back the ones already written."""
    written: list[str] = []
    try:
        for name, content in change.after.items():
            _put(folder / name, content)
            written.append(name)
    except BaseException as error:
        for done in written:
            with suppress(OSError):
                _put(folder / done, change.before[done])
        if isinstance(error, OSError):
            raise HomebaseError(
                f"Could not write to {folder}: {error.strerror}. The calendar is unchanged. "
                "Check the folder's permissions and the space on its disk."
            ) from error
        raise


def _put(path: Path, content: str | None) -> None:
    if content is None:
        remove_file(path)
    else:
        write_atomically(path, content)
