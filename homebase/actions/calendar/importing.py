"""Importing a calendar file, and the cancellations in it."""

import hashlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import asdict, replace
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from homebase.actions.calendar import CANCEL_EVENT
from homebase.actions.calendar.events import Revertible
from homebase.actions.calendar.import_screening import objections_to, secrets_named_by
from homebase.actions.toolkit.tool import Call, SlowTool
from homebase.authority.steps import Preview, Result, Reversal
from homebase.common.disk.reading import read_saved
from homebase.common.errors import BadInput
from homebase.common.limits import LARGEST_CALENDAR
from homebase.common.records import Event
from homebase.common.text import counted, listed
from homebase.common.times import say_moment
from homebase.declarations import ImportFile
from homebase.storage.calendar import ImportPlan, Removal
from homebase.storage.secrets import thing

if TYPE_CHECKING:
    from homebase.storage.calendar.cancellations import Cancellation

# A preview is made while other writers wait, so it reads only a small file that may cancel something.
_LARGEST_PREVIEWED = 64_000


class ImportEvents(Revertible, SlowTool[ImportFile]):
    def preview(self, args: ImportFile, call: Call) -> Preview:
        path, data, details = Path(args.file), self._read(args), [("File", args.file)]
        if len(data) <= _LARGEST_PREVIEWED and b"CANCEL" in data.replace(b"\0", b"").upper():
            with suppress(BadInput):  # the run reports it
                for notice in call.calendar.plan_import(data, path.name).cancellations:
                    removal, words = _removal_for(notice, call)
                    details.append(("Removes" if removal else "Leaves", words))
        state = hashlib.sha256(data).hexdigest()
        return Preview(summary=f"import {path.name}", details=tuple(details), state=state)

    @contextmanager
    def prepared(self, args: ImportFile, call: Call) -> Iterator[Callable[[], Result]]:
        plan = _screened(call.calendar.plan_import(self._read(args), Path(args.file).name), call)
        with call.store.db.journal.writing_ahead(text.encode() for text in plan.texts.values()):
            yield partial(self._apply, plan, call)

    def _apply(self, plan: ImportPlan, call: Call) -> Result:
        change = call.calendar.apply_import(plan)
        # Counted now, because another import may have added some since the plan was made.
        new = sum(text is None for text in change.before.values())
        updated, unchanged = len(change.after) - new, plan.unchanged + len(plan.texts) - len(change.after)
        reverse = Reversal(action="calendar.cancel", args={}, memo={}) if change.after else None
        removed, skipped = [], list(plan.skipped)
        for notice in plan.cancellations:
            removal, words = _removal_for(notice, call)
            if removal is None:
                skipped.append(f"Not removed: {words}")
                continue
            removed.append(words)
            change = change.then(call.calendar.apply_removal(removal))
            reverse = reverse or _putting_back(removal.event, call)
        notes = [f"{updated} updated" if updated else "", f"{unchanged} already here" if unchanged else ""]
        tally = f"Imported {counted(new, 'event')}" + "".join(f", {note}" for note in notes if note) + "."
        said = [tally] if new or any(notes) or not removed else []
        said += [f"Removed {listed(removed)}, which the organiser cancelled."] if removed else []
        if kept := _keep_with_secrets(plan, call):
            said.append(f"Kept {counted(kept, 'event')} with a secret, for naming it.")
        return Result(
            text=" ".join(said),
            lines=tuple(skipped),
            data={"imported": new, "updated": updated, "skipped": skipped}
            | ({"cancelled": len(removed)} if removed else {}),
            reversal=reverse and reverse.model_copy(update={"memo": asdict(change)}),
        )

    def _read(self, args: ImportFile) -> bytes:
        return read_saved(Path(args.file), LARGEST_CALENDAR)


def _screened(plan: ImportPlan, call: Call) -> ImportPlan:
    """The plan less what may not come in. An adult, who signs the rules, is only told of their objections."""
    left_out, notes, objections = set(), [], objections_to(plan, call)
    for old, new in plan.versions:
        named, key = secrets_named_by(new, call), thing("event", new.uid)
        title = "an event" if named else _named(new.uid, new.title, call)
        if old and any(key not in one.things and one not in secrets_named_by(old, call) for one in named):
            left_out.add(new.uid)
            notes.append(f"Not updated: {_named(old.uid, old.title, call)}, as that would show a secret.")
        elif new in objections and call.person in call.household.adults:
            notes.append(f"Imported against a rule: {title}. {objections[new]}")
        elif new in objections:
            left_out.add(new.uid)
            notes.append(f"Not imported: {title}. {objections[new]}")
    return replace(
        plan,
        skipped=[*plan.skipped, *notes],
        texts={entry: text for entry, text in plan.texts.items() if entry.uid not in left_out},
        versions=[(old, new) for old, new in plan.versions if new.uid not in left_out],
    )


def _keep_with_secrets(plan: ImportPlan, call: Call) -> int:
    """Put each new event among the things of the secrets that it names. Returns how many there were."""
    kept, register = set(), call.store.secrets
    for entry in (new for old, new in plan.versions if old is None):
        for secret in filter(None, (register.get(one.id) for one in secrets_named_by(entry, call))):
            things = secret.things | {thing("event", entry.uid): entry.title}
            register.put(secret.model_copy(update={"things": things}))
            kept.add(entry.uid)
    return len(kept)


def _removal_for(notice: "Cancellation", call: Call) -> tuple[Removal | None, str]:
    """The removal that the notice asks for, and what would go; or None, and what stays and why."""
    try:
        removal = call.calendar.plan_removal(notice, call.now, call.view.shows_event)
    except BadInput as cause:
        return None, f"{_named(notice.uid, notice.title, call)}, because {cause}."
    event = removal.event
    title = _named(event.uid, event.title, call)
    when = say_moment(event.start, call.asked_on)
    if notice.moment is None and event.occurrence:
        what = f"every {title.removeprefix('a ')}"
    else:
        what = f"{title} on {when}" + (" and all later ones" if notice.onward and event.occurrence else "")
    if call.person not in call.household.adults:
        return None, f"{what}, which the file cancels. An adult can import it, or remove the event."
    if objection := _objection(event if notice.moment else replace(event, occurrence=None), call):
        return None, f"{what}, which the file cancels. {objection} Ask for it on the Calendar screen."
    return removal, what


def _objection(event: Event, call: Call) -> str:
    """Why the house rules would not let this adult remove it by their own hand alone; or nothing."""
    found = call.findings(CANCEL_EVENT, event.as_args())
    others = [need.because for need in found.requirements if need.unmet(frozenset({call.sender}))]
    return " ".join([*found.prohibitions, *others, *(rule for _, rule in found.missing)])


def _named(uid: str, title: str, call: Call) -> str:
    """What to call an event in an import's result, which everyone can read: never a secret title."""
    is_secret = any(thing("event", uid) in secret.things for secret in call.view.known_secrets)
    return "a secret event" if is_secret else f"“{title}”"


def _putting_back(event: Event, call: Call) -> Reversal:
    """What the rules judge an undo as, when the import only removed."""
    title = _named(event.uid, event.title, call).strip("“”")
    again = {"title": title, "start": event.start.isoformat(), "end": event.end.isoformat()}
    return Reversal(action="calendar.add", args=again, memo={})
