"""What the harness kills, and what must be true of each afterwards."""

import json
import sqlite3
import threading
import zipfile
from contextlib import closing, contextmanager

from homebase import Home
from homebase.storage.backup.archive import opened as opened_backup
from tests.conftest import HOUSEHOLD, Clock
from tests.core.test_old_homes import unpacked
from tests.fixtures.add_home import HOMES, contents
from tests.helpers import add_event, add_files, notices, propose, state
from tests.servers.radicale import CalendarServer
from tests.servers.smtp import MailServer
from tests.sync.sync_samples import agenda, event, ics, pointer


class Job:
    """Some acts, done in order to the home in `place`. A trial starts from what `arrange` left there."""

    def __init__(self, place, servers):
        self.place, self.root = place, place / "home"

    @contextmanager
    def opened(self):
        home = Home(self.root, clock=Clock())
        with closing(home._gate.context.store.db):  # no connection may cross a fork
            yield home

    def arrange(self):
        self.root.mkdir()
        (self.root / "household.yaml").write_text(HOUSEHOLD)
        with self.opened() as home:
            self.furnish(home)

    def furnish(self, home):
        pass

    def reset(self):
        """Put back whatever is not kept in `place`."""

    def acts(self):
        """Functions of a home."""
        return []

    def work(self, acknowledge):
        with self.opened() as home:
            for act in self.acts():
                act(home)
                acknowledge()

    def rehearse(self):
        """Do it undisturbed, which also imports whatever it needs."""
        self.work(lambda: None)

    def inspect(self):
        """Look at what the kill left, before Homebase can clear up."""
        for path in self.root.glob("calendar/**/*.ics"):
            assert path.read_bytes().rstrip().endswith(b"END:VCALENDAR"), f"{path.name} is half-written"

    def judge(self, home, acknowledged):
        """Check the reopened home, then finish the job and check that."""
        raise NotImplementedError


def _effects(home):
    """What a family would see, and the log's account of how it came about."""
    entries = [(e.kind, e.action, e.outcome) for e in home.log.entries("Dana")]
    return {
        "log": [entry for entry in entries if entry[0] == "people" or entry[2] in ("done", "undone")],
        "events": len(list(home.folder.calendar.glob("*.ics"))),
        "household.yaml": home.folder.household_text(),
        **state(home),
    }


def _standing(home):
    return _effects(home) | {"waiting": [step.summary for step in home.session("Dana").approvals()]}


def _difference(found, expected):
    return {part: (found[part], expected[part]) for part in found if found[part] != expected[part]}


class AllOrNothing(Job):
    """After a kill, the home and its log are as an undisturbed run had them before that act, or after it."""

    def rehearse(self):
        with self.opened() as home:
            self._stages, self._texts = [_standing(home)], self._read_texts()
            for act in self.acts():
                act(home)
                self._stages.append(_standing(home))
                self._texts |= self._read_texts()
                assert self._stages[-1] != self._stages[-2], f"act {len(self._stages) - 1} did nothing"

    def _read_texts(self):
        paths = [self.root / "household.yaml", *self.root.glob("files/**/*")]
        return {path.read_bytes() for path in paths if path.is_file()}

    def inspect(self):
        super().inspect()
        assert self._read_texts() <= self._texts, "a file is half-written"

    def judge(self, home, acknowledged):
        possible, found = self._stages[acknowledged : acknowledged + 2], _effects(home)
        # Midway through a request of several steps, the log is like neither.
        differences = [_difference(found, stage) for stage in possible if stage["log"] == found["log"]]
        assert not (differences and all(differences)), f"the log and the home disagree: {differences}"
        home.advance()
        found = _standing(home)
        assert found in possible, f"it is not as it was acknowledged: {_difference(found, possible[-1])}"
        for act in self.acts()[acknowledged + possible.index(found) :]:
            act(home)
        assert not (difference := _difference(_standing(home), self._stages[-1])), difference


def _ask(words, by="Dana"):
    return lambda home: home.ask(words, by)


def _approve_the_first(home):
    home.approve(home.session("Dana").approvals()[0].id, "Dana")


def _changes_to_files(home):
    """One waiting step of each kind that changes files. Moving a series, or archiving, changes several."""
    add_files(home, "notes/sitter.md", "old/a.txt", "old/b.txt", "old/c.txt")
    add_event(home, "Swim", "2026-02-17T17:00:00-06:00", repeat="FREQ=WEEKLY")
    return [
        propose(home, "calendar.add", "Mia", title="Sleepover", start="2026-03-06T18:00:00-06:00"),
        propose(home, "calendar.move", "Sam", start="2026-03-04T17:00:00-06:00", **pointer(home, "Swim")),
        propose(home, "file.write", "Sam", path="notes/sitter.md", text="Bed at eight."),
        propose(home, "file.archive", "Sam", paths=["old"]),
        propose(home, "config.set", "Sam", key="briefing_time", value="17:00"),
        propose(home, "message.send", "Sam", to=["Tom"], body="Dinner is at six."),
    ]


class Asking(AllOrNothing):
    def acts(self):
        return [
            _ask("add milk and eggs to the shopping list", "Mia"),
            _ask("remind Leo to water the plants"),
            _ask("tell Sam dinner is ready"),
            _ask("add the vet on Thursday at 3pm and tell Sam it's on the calendar"),
            _approve_the_first,
            lambda home: add_event(home, "Dentist", "2026-03-10T09:00:00-05:00"),
        ]


class Approving(AllOrNothing):
    def furnish(self, home):
        self._waiting = _changes_to_files(home)

    def acts(self):
        return [_approve_the_first] * len(self._waiting)


class Undoing(AllOrNothing):
    def furnish(self, home):
        self._done = [home.approve(step.id, "Dana") for step in _changes_to_files(home)]
        self._done.append(propose(home, "shopping.add", "Mia", item="milk"))

    def acts(self):
        return [lambda home, step=step: home.undo(step.id, "Dana") for step in self._done]


class Importing(AllOrNothing):
    def furnish(self, home):
        (home.folder.calendar / "known.ics").write_text(ics(event("E1")))
        events = (event(f"E{n}", f"030{n}T09", "SEQUENCE:2") for n in range(1, 7))
        (self.place / "school.ics").write_text(ics(*events))
        (self.place / "pantry.csv").write_text("name,count,low,price\ncoffee,7,2,12.00\nflour,2,1,3.50\n")
        (self.place / "friends.csv").write_text(
            "Name,Email\nAva Stone,ava@example.org\nBo Li,bo@example.org\n"
        )

    def acts(self):
        def undo_the_events(home):
            home.undo(home.log.entries("Dana", action="calendar.import")[-1].step, "Dana")

        return [
            lambda home: home.session("Dana").by_hand(
                "calendar.import", {"file": str(self.place / "school.ics")}
            ),
            lambda home: home.session("Dana").by_hand(
                "pantry.import", {"file": str(self.place / "pantry.csv")}
            ),
            lambda home: home.session("Dana").people.import_contacts(self.place / "friends.csv"),
            undo_the_events,
        ]


class Mailing(Job):
    """A mail cannot be taken back. It goes at most once, and where Homebase cannot know, it says so."""

    def __init__(self, place, servers):
        super().__init__(place, servers)
        self._server = servers.enter_context(MailServer(place, security="none"))

    def furnish(self, home):
        self._server.connect(home)
        self._step = propose(home, "message.send", "Sam", to=["Tom"], body="Dinner is at six.").id

    def reset(self):
        self._server.arrived.clear()

    def acts(self):
        return [lambda home: home.approve(self._step, "Dana")]

    def judge(self, home, acknowledged):
        assert not acknowledged or home._gate.steps.get(self._step).outcome == "done"
        outcome, arrived = home.approve(self._step, "Dana").outcome, len(self._server.arrived)
        assert (outcome, arrived) in {("done", 1), ("uncertain", 1), ("uncertain", 0)}, (outcome, arrived)
        assert outcome == "done" or "Please check" in notices(home, "Sam")[0]


class Syncing(Job):
    """On each side, one event has been added, one changed and one removed."""

    _TITLES = "ABCDEF"
    _AGREED = (("03-05 15:00", "E"), ("03-05 15:00", "F"), ("03-05 16:00", "A"), ("03-05 17:00", "B"))

    def __init__(self, place, servers):
        super().__init__(place, servers)
        self._server = servers.enter_context(CalendarServer(place))

    def furnish(self, home):
        server, folder = self._server, home.folder.calendar
        server.connect(home)
        for title in "ABCD":
            (folder / f"{title}.ics").write_text(ics(event(title)))
        home.session().calendar_sync.sync()
        names = {name[0].upper(): name for name in server.texts()}
        (folder / "A.ics").write_text(ics(event("A", "0305T16")))
        server.put(names["B"], ics(event("B", "0305T17")))
        (folder / "C.ics").unlink()
        server.delete(names["D"])
        (folder / "E.ics").write_text(ics(event("E")))
        server.put("F.ics", ics(event("F")))
        self._before, self._entries = self._sides(home), len(home.log.entries("Dana", kind="sync"))

    def acts(self):
        return [lambda home: home.session().calendar_sync.sync()]

    def _sides(self, home):
        return {("here", *each) for each in agenda(home)} | {
            ("there", *each) for each in self._server.agenda()
        }

    def _logged(self, home):
        entries = home.log.entries("Dana", kind="sync")[self._entries :]
        return [change for entry in entries for change in (entry.args or {}).get("changes", [entry.summary])]

    def inspect(self):
        super().inspect()
        self._server.texts()  # by now the server has accepted whatever the killed process sent
        for thread in threading.enumerate():
            if "process_request" in thread.name:
                thread.join()

    def judge(self, home, acknowledged):
        home.advance()
        changed = {title for *_, title in self._sides(home) ^ self._before}
        assert not acknowledged or changed == set(self._TITLES)
        for title in self._TITLES:
            said = [change for change in self._logged(home) if f"“{title}”" in change]
            assert said or title not in changed, f"{title} changed without an entry"
            assert title in changed or all("may have" in change for change in said), f"{said} never happened"
        report = home.session().calendar_sync.sync()
        assert (report.errors, report.warnings, report.conflicts, report.skipped) == ([], [], [], None)
        assert agenda(home) == self._server.agenda() == list(self._AGREED)
        assert len(set(logged := self._logged(home))) == len(logged), f"something happened twice: {logged}"


class Migrating(Job):
    """Opening a home of the oldest format that has a fixture."""

    _FIXTURE = min(HOMES.iterdir())

    def arrange(self):
        unpacked(self._FIXTURE.name, self.place).rename(self.root)

    def judge(self, home, acknowledged):
        expected, found = json.loads((self._FIXTURE / "expected.json").read_text()), contents(home)
        assert not (difference := _difference(expected, found)), difference
        backups = sorted(home.folder.backups.glob("*.zip"))
        assert backups, "it was migrated without a backup"
        for path in backups:
            with opened_backup(path) as backup:
                backup.verify()
        with zipfile.ZipFile(backups[0]) as first:
            copy = first.extract("homebase.db", self.place)
        with closing(sqlite3.connect(copy)) as db:
            assert db.execute("SELECT max(name) FROM _sqlite_migrations").fetchone() == (self._FIXTURE.name,)


class MovingIn(Job):
    """Opening a folder that holds only `household.yaml`, which runs every migration."""

    def arrange(self):
        self.root.mkdir()
        (self.root / "household.yaml").write_text(HOUSEHOLD)

    def judge(self, home, acknowledged):
        found = state(home)
        assert (found["shopping"], found["tasks"], home.session().demo) == (
            ["rice"],
            [("Feed Biscuit", "Mia")],
            True,
        )


JOBS = (Asking, Approving, Undoing, Importing, Syncing, Migrating, Mailing, MovingIn)
