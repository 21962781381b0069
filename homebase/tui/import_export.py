"""Files coming in and going out: importing a calendar, contacts or the pantry, and backing up."""

import os
import shlex
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import TypeVar
from urllib.parse import unquote, urlsplit

from platformdirs import user_downloads_path

from homebase.actions.calendar import IMPORT_EVENTS
from homebase.actions.pantry import IMPORT_PANTRY
from homebase.agent.replies.reply import Passage
from homebase.authority.steps import Step
from homebase.common.errors import HomebaseError
from homebase.declarations import Action
from homebase.tui.background import off_thread
from homebase.tui.dialogs.form import Field, Form, Values
from homebase.tui.dialogs.question import CLOSE, Question, confirm
from homebase.tui.dialogs.step_form import unless_stopped
from homebase.tui.page_host import PageHost
from homebase.tui.plain_text import facts

T = TypeVar("T")


@dataclass(frozen=True)
class FileKind:
    title: str
    advice: str
    patterns: tuple[str, ...]


CALENDAR = FileKind(
    "Import a calendar",
    "Export it from Google, Apple or Outlook, as an .ics file or Google's .zip. Importing it again adds "
    "nothing twice.",
    ("*.ics", "*.ical.zip"),
)
CONTACTS = FileKind(
    "Import contacts",
    "Export them from a phone, Google or Outlook, as vCard (.vcf) or CSV. You see who is new before anything "
    "changes.",
    ("*.vcf", "*[Cc]ontacts*.csv"),
)
PANTRY = FileKind(
    "Import the pantry",
    "Save your spreadsheet as CSV, with columns like Item, Count, Low and Price.",
    ("*[Pp]antry*.csv",),
)


async def _choose_file(host: PageHost, kind: FileKind, verb: str, use: Callable[[Path], T]) -> T | None:
    """The form stays open until `use` has worked on the file."""
    latest = await off_thread(latest_download, *kind.patterns)
    field = Field("file", "File", latest, "type its path, or drag it here", required=True)
    form = Form(
        kind.title, [field], lambda values: use(typed_path(values["file"])), verb=verb, intro=kind.advice
    )
    return await host.app.push_screen_wait(form)


async def import_calendar(host: PageHost) -> None:
    await _import_as_step(host, CALENDAR, IMPORT_EVENTS)


async def import_pantry(host: PageHost) -> None:
    await _import_as_step(host, PANTRY, IMPORT_PANTRY)


async def _import_as_step(host: PageHost, kind: FileKind, action: Action) -> None:
    """This import can be undone, so it runs with no preview."""

    def run(file: Path) -> Step:
        return unless_stopped(host.session.by_hand(action.name, {"file": str(file)}))

    if (step := await _choose_file(host, kind, "Import", run)) is None:
        return
    if step.outcome != "done" or step.result is None:
        await host.report(step)
        return
    host.remember(step)
    host.done(step.result.text)
    if skipped := step.result.data.get("skipped"):
        causes = facts(("Skipped", "\n".join(skipped)))
        await host.app.push_screen_wait(Question(kind.title, step.result.text, CLOSE, facts=causes))


async def import_contacts(host: PageHost) -> None:
    """Importing contacts cannot be undone, so who is new or changed is shown first."""
    bring_in = host.session.people.import_contacts
    chosen = await _choose_file(
        host, CONTACTS, "Look first", lambda file: (file, bring_in(file, dry_run=True))
    )
    if chosen is None:
        return
    file, report = chosen
    news = facts(
        ("Skipped", "\n".join(report.skipped)),
        ("Updated", "\n".join(report.updated)),
        ("New", "\n".join(report.added)),
    )
    title, headline = CONTACTS.title, report.headline(dry_run=True)
    if not (report.added or report.updated):
        await host.app.push_screen_wait(Question(title, headline, CLOSE, facts=news))
        return
    if not await confirm(host.app, title, headline, "Import", news):
        return
    if await off_thread(bring_in, file, dry_run=True) != report:
        raise HomebaseError(f"{file.name} has changed since you looked, so nothing was imported. Try again.")
    host.done((await off_thread(bring_in, file)).headline())


async def back_up(host: PageHost) -> None:
    def save(values: Values) -> Passage:
        folder = typed_path(values["folder"]) if values["folder"] else None
        if folder and not folder.is_dir():
            raise HomebaseError(f"There is no folder {folder}. Is its disk plugged in?")
        made = host.session.backups.make(folder)
        return Passage("done", made.headline, made.cautions)

    field = Field("folder", "Folder", hint="on a USB stick, or blank to keep it here")
    intro = "The whole home goes into one file. A backup on another disk outlasts this computer."
    if said := await host.app.push_screen_wait(
        Form("Back up the home", [field], save, verb="Back up", intro=intro)
    ):
        host.tell(said)


def typed_path(words: str) -> Path:
    """Terminals write a dragged file's name quoted, with escaped spaces, or as a file: link."""
    with suppress(ValueError):  # a lone apostrophe is part of the name
        if len(parts := shlex.split(words, posix=os.name == "posix")) == 1:
            words = parts[0].strip('"') if words[0] in "'\"" or "\\" in words else words
    if words.startswith("file://"):
        words = unquote(urlsplit(words).path)
    return Path(os.path.expanduser(words)).absolute()  # noqa: PTH111 - Path's raises for ~nobody


def latest_download(*patterns: str) -> str:
    """The newest such file in Downloads, where an export has most likely just landed. Empty if none."""
    with suppress(OSError):
        found = [file for pattern in patterns for file in user_downloads_path().glob(pattern)]
        if found:
            return str(max(found, key=lambda file: file.stat().st_mtime))
    return ""
