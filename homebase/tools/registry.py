"""The tool behind each action in the catalogue. The gate adds `undo`, which needs the others."""

from typing import Any

from homebase.tools import (
    agenda,
    calendar,
    calendar_import,
    config,
    files,
    messages,
    pantry,
    pantry_import,
    purchases,
    routines,
    sending,
    shopping,
    tasks,
)
from homebase.tools.base import Tool

TOOLS: dict[str, Tool[Any]] = {
    "calendar.list": agenda.ListCalendar(),
    "calendar.add": calendar.AddOneEvent(),
    "calendar.move": calendar.MoveOneEvent(),
    "calendar.rename": calendar.RenameOneEvent(),
    "calendar.cancel": calendar.CancelEvent(),
    "calendar.import": calendar_import.ImportEvents(),
    "message.list": messages.ListMessages(),
    "message.draft": messages.DraftMessage(),
    "message.send": sending.SendAsHomebase(),
    "message.send_as": messages.SpeakAsPerson(),
    "file.find": files.FindFiles(),
    "file.read": files.ReadOneFile(),
    "file.write": files.WriteOneFile(),
    "file.archive": files.ArchiveFiles(),
    "file.delete": files.DeleteFiles(),
    "config.read": config.ReadSettings(),
    "config.set": config.ChangeSetting(),
    "pantry.list": pantry.ListPantry(),
    "pantry.set": pantry.SetPantryCount(),
    "pantry.import": pantry_import.ImportPantry(),
    "shopping.list": shopping.ListShopping(),
    "shopping.add": shopping.AddToShopping(),
    "shopping.remove": shopping.RemoveFromShopping(),
    "purchase.order": purchases.PrepareOrder(),
    "purchase.mark": purchases.MarkAnOrder(),
    "task.list": tasks.ListOpenTasks(),
    "task.add": tasks.AddOneTask(),
    "task.done": tasks.FinishOneTask(),
    "routine.add": routines.AddOneRoutine(),
}
