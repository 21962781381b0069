"""The calendar: one `.ics` file per event, in a folder that khal and vdirsyncer may share.

icalendar takes 140 ms to import, so the modules that use it are imported only when a file is parsed.
"""

from homebase.storage.calendar.changes import Change, Details, ImportPlan, Removal, Snapshot
from homebase.storage.calendar.folder import CalendarFolder

__all__ = ["CalendarFolder", "Change", "Details", "ImportPlan", "Removal", "Snapshot"]
