"""Files coming in and going out: importing a calendar, contacts or the pantry, and backing up."""

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, TypeVar

from homebase.agent.replies.reply import Passage
from homebase.authority.steps import Step
from homebase.common.errors import HomebaseError
from homebase.tui.dialogs.dialog import Choice
from homebase.tui.dialogs.form import Field, Form, Values
from homebase.tui.dialogs.question import CANCEL, CLOSE, Question
from homebase.tui.literal import facts
from homebase.tui.paths import latest_download, typed_path
from homebase.tui.work import off_thread

if TYPE_CHECKING:
    from homebase.tui.desk import Desk

T = TypeVar("T")


@dataclass(frozen=True)
class Source:
    title: str
    advice: str
    patterns: tuple[str, ...]


_CALENDAR = Source(
    "Import a calendar",
    "Export it from Google, Apple or Outlook, as an .ics file or Google's .zip. Importing it again adds "
    "nothing twice.",
    ("*.ics", "*.ical.zip"),
)
_CONTACTS = Source(
    "Import contacts",
    "Export them from a phone, Google or Outlook, as vCard (.vcf) or CSV. You see who is new before anything "
    "changes.",
    ("*.vcf", "*[Cc]ontacts*.csv"),
)
_PANTRY = Source(
    "Import the pantry",
    "Save your spreadsheet as CSV, with columns like Item, Count, Low and Price.",
    ("*[Pp]antry*.csv",),
)


async def _choose(desk: "Desk", source: Source, verb: str, use: Callable[[Path], T]) -> T | None:
    """The form stays open until `use` has worked on the file."""
    latest = await off_thread(latest_download, *source.patterns)
    field = Field("file", "File", latest, "type its path, or drag it here", required=True)
    form = Form(
        source.title, [field], lambda values: use(typed_path(values["file"])), verb=verb, intro=source.advice
    )
    return await desk.app.push_screen_wait(form)


async def import_calendar(desk: "Desk") -> None:
    await _import_as_step(desk, _CALENDAR, "calendar.import")


async def import_pantry(desk: "Desk") -> None:
    await _import_as_step(desk, _PANTRY, "pantry.import")


async def _import_as_step(desk: "Desk", source: Source, action: str) -> None:
    """A step can be undone, so it needs no look first."""

    def run(file: Path) -> Step:
        step = desk.home.by_hand(action, {"file": str(file)}, desk.person)
        if step.outcome in ("refused", "failed"):
            raise HomebaseError(step.because)
        return step

    if (step := await _choose(desk, source, "Import", run)) is None:
        return
    if step.outcome != "done" or step.result is None:
        await desk.report(step)
        return
    desk.remember(step)
    desk.done(step.result.text)
    if skipped := step.result.data.get("skipped"):
        causes = facts(("Skipped", "\n".join(skipped)))
        await desk.app.push_screen_wait(Question(source.title, step.result.text, CLOSE, facts=causes))


async def import_contacts(desk: "Desk") -> None:
    """Nothing takes an address book back out, so its news is shown first."""
    bring_in = desk.home.people.import_contacts
    chosen = await _choose(
        desk, _CONTACTS, "Look first", lambda file: (file, bring_in(file, desk.person, dry_run=True))
    )
    if chosen is None:
        return
    file, report = chosen
    news = facts(
        ("Skipped", "\n".join(report.skipped)),
        ("Updated", "\n".join(report.updated)),
        ("New", "\n".join(report.added)),
    )
    go_ahead = Choice("import", "Import", "y", "success")
    choices = (go_ahead, CANCEL) if report.added or report.updated else (CLOSE,)
    question = Question(_CONTACTS.title, report.headline(dry_run=True), *choices, facts=news)
    if await desk.app.push_screen_wait(question) != go_ahead.id:
        return
    if await off_thread(bring_in, file, desk.person, dry_run=True) != report:
        raise HomebaseError(f"{file.name} has changed since you looked, so nothing was imported. Try again.")
    desk.done((await off_thread(bring_in, file, desk.person)).headline())


async def back_up(desk: "Desk") -> None:
    def save(values: Values) -> Passage:
        folder = typed_path(values["folder"]) if values["folder"] else None
        if folder and not folder.is_dir():
            raise HomebaseError(f"There is no folder {folder}. Is its disk plugged in?")
        made = desk.home.backups.make(folder, desk.person)
        return Passage("done", made.headline, made.cautions)

    field = Field("folder", "Folder", hint="on a USB stick, or blank to keep it here")
    intro = "The whole home goes into one file. A backup on another disk outlasts this computer."
    if said := await desk.app.push_screen_wait(
        Form("Back up the home", [field], save, verb="Back up", intro=intro)
    ):
        desk.tell(said)
