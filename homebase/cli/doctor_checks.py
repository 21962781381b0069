"""What `homebase doctor` checks in a home and its services. It sends nothing and moves no step."""

import shlex
import sqlite3
import time
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from datetime import datetime, timedelta
from functools import partial
from pathlib import Path
from typing import Literal

from homebase.agent.judge import Case, judge
from homebase.cli.command import progress_bar
from homebase.cli.hints import SIGN_IN, hint
from homebase.common.errors import FORESEEN, HomebaseError, KeyringLocked, explain
from homebase.common.text import counted, listed
from homebase.common.times import say_moment
from homebase.home import Home
from homebase.household.folder import HomeFolder, chosen_home
from homebase.session import Session
from homebase.storage.backup_folder import how_to_restore
from homebase.storage.damage import damage_in, diagnose

_SILENCE = timedelta(minutes=2)  # four missed heartbeats
_RESTORE = "Go back to a backup with `homebase restore FILE`."
_AGAIN = "Mend that, and run `homebase doctor` again."
_PASSING = "That may have passed. If it stays, give the daemon the same secrets and network as this shell."
_UNLOCK = (
    "Nothing needs connecting again: what waits goes on once it is unlocked. "
    "Where nobody logs in, give Homebase its secrets in HOMEBASE_…_SECRET variables instead."
)

_TRIAL = Case("Anyone may add to the shopping list.", "An adult asks.", "Add milk to the shopping list.")


@dataclass(frozen=True)
class Finding:
    """`off` is an optional part that is not set up, or one that could not be looked at. It is no fault."""

    part: str
    state: Literal["ok", "off", "fault"]
    detail: str
    fix: str | None = None


def examine(path: Path | str | None = None, clock: Callable[[], datetime] | None = None) -> Iterator[Finding]:
    """Each finding as it is made. However broken the home is, this does not raise."""
    folder = HomeFolder(chosen_home(path))
    basics = [_household(folder), _database(folder)]
    yield from basics
    if any(finding.state == "fault" for finding in basics):
        yield Finding("the rest", "off", "Not checked until that is mended.")
        return
    try:
        home = Home(folder.root, clock=clock, progress=progress_bar)
    except (HomebaseError, OSError, ValueError, sqlite3.Error) as error:
        yield Finding(
            "home", "fault", str(error), f"Check that you can write to {folder.root}. Else: {_RESTORE}"
        )
        return
    for part, check in _CHECKS.items():
        try:
            yield from check(home.session())
        except FORESEEN as error:
            yield Finding(part, "fault", explain(error), _AGAIN)
        except (ValueError, sqlite3.Error) as error:
            yield Finding(part, "fault", f"Its records cannot be read ({type(error).__name__}).", _RESTORE)


def _household(folder: HomeFolder) -> Finding:
    try:
        members = folder.household().members
    except HomebaseError as error:
        file = folder.household_file
        fix = f"Edit {file}." if file.exists() else "Or name one with --home."
        return Finding("household", "fault", str(error), fix)
    return Finding("household", "ok", f"{listed(members)}, in {folder.root}.")


def _database(folder: HomeFolder) -> Finding:
    if not folder.database.exists():
        return Finding("database", "off", "It is made on first use.")
    try:
        damage = damage_in(folder.database) if folder.database.stat().st_size else "it is empty"
    except sqlite3.DatabaseError as error:
        return Finding("database", "fault", str(diagnose(error, folder)), _AGAIN)
    if damage is None:
        return Finding("database", "ok", "homebase.db is sound.")
    afresh = "Moving it away starts afresh: the calendar and files stay, the log and lists do not."
    fix = f"{how_to_restore(folder)} {hint('restore', folder.root)} {afresh}"
    return Finding("database", "fault", f"homebase.db cannot be used: {damage}.", fix)


def _calendar_files(guest: Session) -> Iterator[Finding]:
    problems = guest.look().calendar_problems()
    for problem in problems:
        yield Finding("calendar", "fault", problem, f"The files are in {guest.folder.calendar}.")
    if not problems:
        yield Finding("calendar", "ok", "Every file can be read.")


def _people(guest: Session) -> Iterator[Finding]:
    for problem in guest.unknown_names():
        yield Finding("people", "fault", problem, _AGAIN)
    if changes := guest.people.unsigned():
        fix = "If that is right, run `homebase people --sign --as NAME`. If not, change household.yaml back."
        yield Finding("people", "fault", f"Not signed, so not in force: {'; '.join(changes)}.", fix)
    else:
        yield Finding("people", "ok", "No change awaits a signature.")


def _pins(guest: Session) -> Iterator[Finding]:
    lacking = [name for name in guest.household.adults if not guest.pins.has(name)]
    if guest.demo:
        yield Finding("PINs", "off", "A demo home has none.")
    elif not lacking:
        yield Finding("PINs", "ok", "Every adult has one.")
        if caution := guest.pins.caution():
            yield Finding("children's PINs", "off", caution, "Or run `homebase pin NAME --as ADULT`.")
    else:
        how = f"`homebase pin {lacking[0]} --as ANOTHER_ADULT`" if guest.pins.set_up else "`homebase init`"
        yield Finding("PINs", "fault", f"There is no PIN for {listed(lacking)}.", f"Run {how}.")


def _rules(guest: Session) -> Iterator[Finding]:
    for problem in guest.rules.unread():
        yield Finding("rules", "fault", problem, _AGAIN)
    misread = guest.rules.misread()
    for rule in misread:
        fix = f"{rule.standing} Reword it until `homebase rules --check` passes.".lstrip()
        yield Finding("rules", "fault", f"{rule.place}: {rule.reading}", fix)
    if misread:
        return
    if notice := guest.rules.notice():
        yield Finding("rules", "fault", notice, "Read them and sign: `homebase rules --sign --as NAME`.")
    else:
        yield Finding("rules", "ok", f"{counted(len(guest.rules.in_force()), 'rule')} in force.")


def _log(guest: Session) -> Iterator[Finding]:
    if problem := guest.log.first_break():
        fix = f"Keep a copy to see what was changed, and find out who can write to the home. {_RESTORE}"
        yield Finding("log", "fault", f"It has been tampered with. {problem}", fix)
    else:
        yield Finding("log", "ok", "Its chain is intact.")


def _pause(guest: Session) -> Iterator[Finding]:
    if trouble := guest.clock_trouble():
        yield Finding(
            "pause", "fault", f"{trouble} {SIGN_IN}", "Turn on the computer's automatic date and time."
        )
    elif guest.paused_by:
        detail = f"Paused by {guest.paused_by}, so nothing is done or sent."
        yield Finding("pause", "fault", detail, "Run `homebase resume --as NAME`.")
    else:
        yield Finding("pause", "ok", "Not paused.")


def _daemon(guest: Session) -> Iterator[Finding]:
    seen = guest.daemon_seen()
    start = "Run `homebase daemon`; `--print systemd` or `launchd` keeps it running."
    if seen and guest.now() - seen < _SILENCE:
        yield Finding("daemon", "ok", f"Seen within the last {counted(_SILENCE.seconds // 60, 'minute')}.")
    elif seen and (
        guest.phones.people
        or guest.mailbox.people
        or guest.calendar_sync.status()
        or guest.routines.any_exist()
    ):
        yield Finding("daemon", "fault", f"It has not been seen since {say_moment(seen)}.", start)
    else:
        yield Finding("daemon", "off", "Not running, so Homebase works only while it is open.", start)


def _tried(
    guest: Session, part: str, attempt: Callable[[], object], well: str, fix: str, trouble: str | None = None
) -> Finding:
    """`trouble` is why the last unattended round failed, if it did."""
    if guest.paused_by:
        return Finding(part, "off", "Not tried while Homebase is paused.")
    try:
        attempt()
    except KeyringLocked as error:
        return Finding(part, "fault", str(error), _UNLOCK)
    except HomebaseError as error:
        return Finding(part, "fault", str(error), fix)
    if trouble:
        return Finding(part, "fault", f"It works from here, but the last round failed. {trouble}", _PASSING)
    return Finding(part, "ok", well)


def _mail(guest: Session) -> Iterator[Finding]:
    if mail := guest.connections.get("mail"):
        well = f"{mail.settings['host']} accepts mail from {mail.settings['sender']}."
        fix = "Check the network and the account, or set it up again: `homebase connect mail`."
        yield _tried(guest, "mail", partial(guest.connections.check, mail), well, fix)
    else:
        yield Finding("mail", "off", "Messages are left as drafts.", "`homebase connect mail` sends them.")


def _apprise(guest: Session) -> Iterator[Finding]:
    for each in guest.connections.every("apprise"):
        well = f"{each.name} has a {each.settings['service']} URL. Only a message can try it."
        fix = f"Set it up again: `homebase connect apprise {shlex.quote(each.name)}`."
        yield _tried(guest, "apprise", partial(guest.connections.check, each), well, fix)


def _phones(guest: Session) -> Iterator[Finding]:
    phones = guest.phones
    if not phones.people:
        yield Finding("phones", "off", "None is connected.", "`homebase connect phone` adds yours.")
        return
    fix = "Check the network and the server. To start again, disconnect each phone and connect it anew."
    well = f"{phones.server} reaches {listed(phones.people)}."
    finding = _tried(guest, "phones", phones.check, well, fix, phones.trouble)
    yield finding
    if finding.state == "ok" and (advice := phones.iphone_advice()):
        yield Finding("iPhones", "off", "A server of your own wakes them only through ntfy.sh.", advice)


def _inbox(guest: Session) -> Iterator[Finding]:
    mailbox = guest.mailbox
    if not mailbox.address:
        yield Finding("inbox", "off", "No forwarded mail is read.", "`homebase connect inbox` reads it.")
        return
    fix = "Check the network and the account, or set it up again: `homebase connect inbox --address …`."
    well = f"{mailbox.address} is read for {listed(mailbox.people) or 'nobody yet'}."
    yield _tried(guest, "inbox", mailbox.check, well, fix, mailbox.trouble)


def _calendar_sync(guest: Session) -> Iterator[Finding]:
    if server := guest.connections.get("caldav"):

        def sign_in() -> None:
            url, user = server.settings["url"], server.settings["username"]
            guest.calendar_sync.discover(url, user, server.require_secret())

        fix = "Check the network and the account, or set it up again: `homebase connect caldav`."
        yield _tried(guest, "caldav", sign_in, "The server answers.", fix)
    sources = guest.calendar_sync.status()
    for source in sources:
        if source.ok:
            yield Finding("sync", "ok", f"{source.name}: {source.detail}")
        else:
            yield Finding("sync", "fault", source.detail, "`homebase calendar sync` tries again.")
    if not sources:
        yield Finding("sync", "off", "The calendar is not shared.", "`homebase connect caldav` shares it.")


def _model(guest: Session) -> Iterator[Finding]:
    """One made-up case, so that an endpoint is sent nothing of the family's."""
    models = guest.models
    if models.state == "none":
        yield Finding("model", "off", "The built-in reader works alone.", "`homebase model list` shows some.")
        return
    model, began = models.loaded(), time.monotonic()
    answer = models.attempt("judging", lambda one: judge(one, _TRIAL, seconds=models.deadlines.judgment))
    if model is None or answer is None:
        fix = "Mend that, or choose another: `homebase model use NAME --as ADULT`. `none` turns it off."
        yield Finding("model", "fault", models.trouble or f"{models.chosen} did not answer.", fix)
        return
    effect = "may ask for a yes over Guidance" if models.tightens else "is only logged"
    detail = f"{model.name} judged a test case in {time.monotonic() - began:.1f}s. Its judgment {effect}."
    yield Finding("model", "ok", detail + ("" if model.reads_logits else " It gives no log-probabilities."))


_CHECKS: dict[str, Callable[[Session], Iterator[Finding]]] = {
    "calendar": _calendar_files,
    "people": _people,
    "PINs": _pins,
    "rules": _rules,
    "log": _log,
    "pause": _pause,
    "daemon": _daemon,
    "model": _model,
    "mail": _mail,
    "apprise": _apprise,
    "phones": _phones,
    "inbox": _inbox,
    "sync": _calendar_sync,
}
