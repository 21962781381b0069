"""The daemon: as a real process, and its jobs within one."""

import plistlib
import shutil
import signal
import subprocess
import sys
import threading
import time
from datetime import datetime, timedelta
from pathlib import Path

import pytest
from routine_kit import BINS, add_routine, inbox, runs
from typer.testing import CliRunner

from homebase.cli import app
from homebase.common.errors import BadInput
from homebase.daemon.serve import Daemon
from homebase.daemon.service_files import launchd_plist, systemd_unit

posix = pytest.mark.skipif(sys.platform == "win32", reason="Windows has no SIGTERM to catch")


def until(condition, seconds=30):
    deadline = time.monotonic() + seconds
    while not condition():
        assert time.monotonic() < deadline, "it never happened"
        time.sleep(0.03)


@pytest.fixture
def launch(home, tmp_path):
    started = []

    def start(now):
        log = tmp_path / f"daemon-{len(started)}.log"
        command = [sys.executable, "-m", "homebase", "daemon", "--home", home.folder.root, "--now", now]
        with log.open("w") as stderr:
            process = subprocess.Popen(command, stderr=stderr, cwd=Path(__file__).parents[2])
        process.said = log.read_text
        started.append(process)
        return process

    yield start
    for process in started:
        process.kill()
        process.wait()


@posix
def test_it_checks_stock_outlives_a_broken_file_and_stops_on_sigterm(home, launch):
    assert home.session().daemon_seen() is None
    process = launch("2026-03-02T10:00")
    until(lambda: inbox(home, "Dana", "Running low on diapers") and home.session().daemon_seen())
    assert home.session().daemon_seen() - home.session().now() < timedelta(minutes=1)

    good = home.folder.household_text()
    home.folder.household_file.write_text("people: [")
    until(lambda: "The routines job failed" in process.said())
    home.folder.household_file.write_text(good.replace("count: 3, low: 1", "count: 1, low: 1"))
    until(lambda: inbox(home, "Dana", "Running low on coffee"))

    process.send_signal(signal.SIGTERM)
    assert process.wait(15) == 0
    assert process.said().endswith("Stopped.\n")
    assert "Traceback" not in process.said()


@posix
def test_two_at_once_then_sigkill_and_a_restart_run_it_once(home, launch):
    add_routine(home, BINS)
    pair = [launch("2026-03-09T06:59:58") for _ in range(2)]
    until(lambda: inbox(home, "Sam", "bins") and all("Looking after" in one.said() for one in pair))
    assert inbox(home, "Sam", "bins")[0].at.minute == 0
    for process in pair:
        process.kill()
        process.wait()

    again = launch("2026-03-09T08:20")
    until(
        lambda: inbox(home, "Dana", "Running low")
    )  # quiet hours are over, so it has been all the way round
    again.send_signal(signal.SIGINT)
    assert again.wait(15) == 0
    assert sorted(step.action for step in runs(home)) == ["message.send", "purchase.order"]
    assert len(inbox(home, "Sam", "bins")) == len(inbox(home, "Dana", "Running low")) == 1
    assert home.session().log.first_break() is None


def test_neither_bad_services_nor_a_clock_set_back_stop_the_ticks(home, monkeypatch):
    ticks, failures, released = [], [], threading.Event()

    class WallClock(datetime):
        jump = timedelta()

        @classmethod
        def now(cls, tz=None):
            return datetime.now(tz) + cls.jump

    for module in ("apscheduler.schedulers.base", "homebase.daemon.serve"):
        monkeypatch.setattr(f"{module}.datetime", WallClock)

    def failing():
        failures.append(1)
        raise RuntimeError("nonsense")

    for pace in ("_TICK_SECONDS", "_SERVICE_SECONDS", "_WATCH_SECONDS", "_GRACE_FOR_SERVICES"):
        monkeypatch.setattr(f"homebase.daemon.serve.{pace}", 0.02)
    monkeypatch.setattr("homebase.daemon.serve._SCHEDULED_AHEAD", timedelta(minutes=1))
    monkeypatch.setattr(home, "tick", lambda quickly: ticks.append(1))
    monkeypatch.setattr(home, "services", lambda: {"slow": released.wait, "failing": failing})
    daemon = Daemon(home)
    serving = threading.Thread(target=daemon.serve)
    serving.start()
    try:
        until(lambda: len(ticks) > 3 and len(failures) > 3)
        for jump in (-timedelta(hours=1), timedelta(days=60)):  # the clock set back, and a long sleep
            WallClock.jump = jump
            ticks.clear()
            until(lambda: len(ticks) > 3, seconds=5)
    finally:
        daemon.stop()
        serving.join(5)
        ended = not serving.is_alive()
        released.set()
    assert ended


def daemon_command(home, *options):
    return CliRunner().invoke(app, ["daemon", "--home", str(home.folder.root), *options])


def test_once_does_what_is_due_and_exits(home, monkeypatch):
    monkeypatch.setattr("homebase.daemon.serve.log_to_stderr", lambda: None)
    for _ in range(2):
        assert daemon_command(home, "--once", "--now", "2026-03-02T16:00").exit_code == 0
    assert len(inbox(home, "Dana", "Running low")) == len(inbox(home, "Mia", "briefing")) == 1


def test_a_real_home_keeps_the_real_clock(real_home):
    assert daemon_command(real_home, "--once", "--now", "2026-03-02T16:00").exit_code == 2


AWKWARD = Path('/home/o\'neil/my "home" 100% $HOME \\ & <co>')


def test_the_systemd_unit_quotes_every_word():
    unit = systemd_unit(Path("/opt/my env/python"), AWKWARD)
    assert (
        'ExecStart="/opt/my env/python" "-m" "homebase" "daemon" "--home" '
        '"/home/o\'neil/my \\"home\\" 100%% $$HOME \\\\ & <co>"\n'
    ) in unit
    with pytest.raises(BadInput):
        systemd_unit(Path("python"), Path("/home\nExecStartPre=/bin/false"))


@pytest.mark.skipif(not shutil.which("systemd-analyze"), reason="systemd is not installed")
def test_systemd_accepts_the_unit(tmp_path):
    (tmp_path / "homebase.service").write_text(systemd_unit(Path(sys.executable), AWKWARD))
    subprocess.run(["systemd-analyze", "verify", tmp_path / "homebase.service"], check=True)


def test_the_plist_holds_the_exact_arguments():
    agent = plistlib.loads(launchd_plist(Path("/opt/python"), AWKWARD).encode())
    assert agent["ProgramArguments"] == ["/opt/python", "-m", "homebase", "daemon", "--home", str(AWKWARD)]


@pytest.mark.parametrize("manager", ["systemd", "launchd"])
def test_printing_a_service_file_runs_nothing(home, manager):
    assert str(home.folder.root) in daemon_command(home, "--print", manager).stdout
    assert (runs(home), home.session().daemon_seen()) == ([], None)
