"""The app, the daemon and commands on one home, each in a process of its own."""

import asyncio
import json
import multiprocessing
import os
import sqlite3
import threading
import time
import zipfile
from contextlib import closing, contextmanager
from functools import partial

import pytest
from typer.testing import CliRunner

from homebase import Home
from homebase.actions.files.tools import FindFiles
from homebase.cli import app as commands
from homebase.daemon.serve import Daemon
from homebase.storage.calendar import CalendarFolder
from homebase.tui import HomebaseApp
from homebase.tui.widgets.prompt import Prompt
from tests.helpers import add_event, notices, propose, state
from tests.servers.radicale import PASSWORD, CalendarServer
from tests.servers.smtp import MailServer
from tests.sync.sync_samples import agenda, event, ics, pointer

pytestmark = pytest.mark.skipif(not hasattr(os, "fork"), reason="it forks, so as to import only once")

PATIENCE = 90  # seconds; only a test that is failing waits this long
RACERS = 8


@contextmanager
def processes(home, clock, jobs):
    """Each job gets a process and its own Home, and all start together. Gives a list for their results."""
    forking, results = multiprocessing.get_context("fork"), []
    start, answers = forking.Barrier(len(jobs)), forking.Queue()

    def work(number, job):
        try:
            own = Home(home.folder.root, clock=clock)
            start.wait(PATIENCE)
            answers.put((number, job(own)))
        except BaseException as error:
            answers.put((number, AssertionError(f"job {number} raised {error!r}")))
            raise

    home._gate.context.store.db.close()  # no connection may cross a fork
    children = [forking.Process(target=work, args=numbered) for numbered in enumerate(jobs)]
    try:
        for child in children:
            child.start()
        yield results
        results += [result for _, result in sorted(answers.get(timeout=PATIENCE) for _ in jobs)]
    finally:
        for child in children:
            child.kill()
            child.join()
    assert [result for result in results if isinstance(result, AssertionError)] == []
    assert home.session().log.first_break() is None


def race(home, clock, jobs):
    with processes(home, clock, jobs) as results:
        pass
    return results


def command(*words):
    def run(home):
        options = ["--json", "--home", str(home.folder.root), "--now", home.session().now().isoformat()]
        ran = CliRunner().invoke(commands, [*words, *options], catch_exceptions=False)
        assert ran.exit_code == 0, ran.output
        return json.loads(ran.stdout)

    return run


def until(condition):
    deadline = time.monotonic() + PATIENCE
    while not condition():
        assert time.monotonic() < deadline, "it never happened"
        time.sleep(0.1)


def outcomes(home, action):
    return [entry.outcome for entry in home.log.entries("Dana", action=action, kind="outcome")]


@pytest.fixture
def mail(tmp_path, home):
    with MailServer(tmp_path, security="none") as server:
        server.connect(home)
        yield server


def test_eight_racing_approvals_make_one_event_and_eight_undos_remove_it_once(home, clock):
    step = propose(home, "calendar.add", "Mia", title="Sleepover", start="2026-03-06T18:00:00-06:00")
    answers = race(home, clock, [command("approve", step.id, "--as", name) for name in ("Dana", "Sam") * 4])
    assert [answer["outcome"] for answer in answers] == ["done"] * RACERS
    assert [answer["declined"] for answer in answers].count(None) == 1
    assert agenda(home) == [("03-06 18:00", "Sleepover")]

    race(home, clock, [command("undo", step.id, "--as", "Dana")] * RACERS)
    assert agenda(home) == [] and outcomes(home, "undo").count("done") == 1
    assert outcomes(home, "calendar.add") == ["waiting", "done", "undone"]


def test_eight_racing_approvals_send_one_mail(home, clock, mail):
    step = propose(home, "message.send", "Sam", to=["Tom"], body="Dinner is at six.")
    race(home, clock, [lambda own: own.approve(step.id, "Dana").outcome] * RACERS)
    assert (len(mail.arrived), outcomes(home, "message.send")) == (1, ["waiting", "done"])


def test_racing_edits_of_one_event_one_list_and_the_household_lose_nothing(make_home, clock):
    home = make_home(demo=False)
    add_event(home, "Swim", "2026-03-03T17:00:00-06:00", repeat="FREQ=DAILY;COUNT=4")

    def edit(number, occurrence, own):
        later = f"2026-03-0{3 + number}T18:00:00-06:00"
        steps = [
            own.session("Dana").by_hand("calendar.move", occurrence | {"start": later}),
            own.session("Dana").by_hand("shopping.add", {"item": ["tea", "jam", "ham", "oats"][number]}),
            own.session("Dana").by_hand("config.set", {"key": f"note_{number}", "value": "kept"}),
        ]
        own.session("Dana").people.save({"name": ["Ava", "Ben", "Cal", "Dee"][number]})
        return [step.outcome for step in steps]

    assert (
        race(home, clock, [partial(edit, n, pointer(home, "Swim", n)) for n in range(4)])
        == [["done"] * 3] * 4
    )
    assert agenda(home) == [(f"03-0{day} 18:00", "Swim") for day in range(3, 7)]
    assert sorted(state(home)["shopping"]) == ["ham", "jam", "oats", "rice", "tea"]
    assert {f"note_{n}" for n in range(4)} <= home.session().household.settings.keys()
    assert (
        all(map(home.session().household.known, ("Ava", "Ben", "Cal", "Dee")))
        and home.session().people.unsigned() == []
    )


def test_of_two_moves_approved_at_once_the_second_is_shown_again(home, clock):
    add_event(home, "Vet", "2026-03-05T15:00:00-06:00")
    starts = ("2026-03-06T09:00:00-06:00", "2026-03-06T11:00:00-06:00")
    steps = [propose(home, "calendar.move", "Sam", start=start, **pointer(home, "Vet")) for start in starts]
    race(home, clock, [command("approve", step.id, "--as", "Dana") for step in steps])
    assert sorted(home._gate.steps.get(step.id).outcome for step in steps) == ["done", "waiting"]


def test_the_app_the_daemon_and_commands_carry_on_while_a_mail_server_stalls(home, clock, mail, tmp_path):
    at = "2026-03-02T10:30:00-06:00"
    slow = home.approve(propose(home, "message.send", "Sam", to=["Tom"], body="Hi", at=at).id, "Dana")
    propose(home, "message.send", "Dana", to=["Leo"], body="Bins", at=at)
    (tmp_path / "school.ics").write_text(ics(*(event(f"E{n}") for n in range(40))))
    clock.set("2026-03-02T10:30")
    mail.hold("DATA")
    finished = multiprocessing.get_context("fork").Event()

    def daemon(own):
        serving = Daemon(own)
        threading.Thread(target=lambda: (finished.wait(PATIENCE), serving.stop())).start()
        serving.serve()

    async def app(own):
        async with HomebaseApp(own, "Dana").run_test() as pilot:
            while not pilot.app.screen.query(Prompt):
                await pilot.pause(0.05)
            pilot.app.screen.query_one(Prompt).post_message(Prompt.Submitted("add jam to the shopping list"))
            while not finished.is_set():
                await asyncio.sleep(0.1)
            return [note.message for note in pilot.app._notifications if note.severity == "error"]

    jobs = [
        command("calendar", "import", str(tmp_path / "school.ics")),
        command("ask", "add milk to the shopping list", "--as", "Mia"),
        command("backup", str(tmp_path / "copy.zip")),
        command("log", "--verify"),
    ]
    with processes(home, clock, [daemon, lambda own: asyncio.run(app(own))]) as standing:
        assert mail.holding.wait(PATIENCE)
        imported, *_ = race(home, clock, jobs)
        until(lambda: {"jam", "milk"} <= set(state(home)["shopping"]) and state(home)["inboxes"])
        assert (imported, home._gate.steps.get(slow.id).outcome) == ({"imported": 40}, "running")
        mail.release()
        until(lambda: home._gate.steps.get(slow.id).outcome == "done")
        finished.set()
    assert standing == [None, []] and len(mail.arrived) == 1 and len(agenda(home)) == 40
    assert state(home)["inboxes"] == [("Leo", "Bins")]
    assert not any("Please check" in notice for notice in notices(home, "Sam"))


def test_the_quick_tick_leaves_mail_to_the_queue_service(home, clock, mail):
    step = propose(home, "message.send", "Sam", to=["Tom"], body="Hi", at="2026-03-02T10:30:00-06:00")
    home.approve(step.id, "Dana")
    clock.skip(hours=1)
    home.tick(quickly=True)
    assert (home._gate.steps.get(step.id).outcome, len(mail.arrived)) == ("scheduled", 0)
    home.services()["queue"]()
    assert (home._gate.steps.get(step.id).outcome, len(mail.arrived)) == ("done", 1)


class Probe:
    """Each call notes whether another process could write at that moment, without waiting."""

    def __init__(self, home):
        self._path, self.free = home.folder.database, []

    def __call__(self, *_):
        with closing(sqlite3.connect(self._path, timeout=0)) as db:
            try:
                db.execute("BEGIN IMMEDIATE")
                self.free.append(True)
            except sqlite3.OperationalError:
                self.free.append(False)

    def before(self, function):
        return lambda *args, **options: self() or function(*args, **options)


def test_no_writer_waits_for_an_import_a_search_a_sync_or_a_backup(home, tmp_path, monkeypatch):
    (tmp_path / "school.ics").write_text(ics(*(event(f"E{n}") for n in range(3))))
    monkeypatch.setenv("HOMEBASE_CALDAV_SECRET", PASSWORD)
    slow_parts = [(CalendarFolder, "plan_import"), (FindFiles, "run"), (zipfile.ZipFile, "open")]
    probes = [Probe(home) for _ in range(len(slow_parts) + 1)]
    for probe, (owner, name) in zip(probes, slow_parts, strict=False):
        monkeypatch.setattr(owner, name, probe.before(getattr(owner, name)))
    home.session("Dana").by_hand("calendar.import", {"file": str(tmp_path / "school.ics")})
    propose(home, "file.find", "Dana", query="sitter")
    home.session("Dana").backups.make(None)
    with CalendarServer(tmp_path) as server:
        server.connect(home)
        server.meddle = probes[-1]
        assert len(home.session().calendar_sync.sync().changes) == 3
    assert [set(probe.free) for probe in probes] == [{True}] * len(probes)
