"""Wrong PINs and recovery codes are slowed, however the guesses are made."""

import multiprocessing
import os
import signal
from types import SimpleNamespace

import pytest
from argon2 import PasswordHasher

from homebase import Home, NotAllowed
from homebase.household.folder import HomeFolder
from homebase.services.backups.restore import restore
from homebase.services.identity import pins
from tests.hardship import database

FORK = multiprocessing.get_context("fork")


@pytest.fixture(autouse=True)
def computer(monkeypatch):
    """A clock that the test sets, and hashes that are quick."""
    computer = SimpleNamespace(now=1.8e9, time=lambda: computer.now)
    monkeypatch.setattr(pins, "time", computer)
    monkeypatch.setattr(pins, "PasswordHasher", lambda: PasswordHasher(1, 64, 1))
    return computer


def answer(attempt):
    try:
        attempt()
    except NotAllowed as refusal:
        return "wait" if "Too many" in str(refusal) else "wrong"
    return "in"


def guess(home, pin):
    return answer(lambda: home.pins.verify("Dana", pin))


def in_processes(home, count, work):
    """What each of several processes, started together, came to; nothing for one that was killed."""
    database(home).close()
    said = FORK.SimpleQueue()
    processes = [FORK.Process(target=lambda: said.put(answer(work))) for _ in range(count)]
    for process in processes:
        process.start()
    for process in processes:
        process.join()
    return sorted(said.get() for process in processes if process.exitcode == 0)


@pytest.mark.parametrize(
    ("attempt", "answers"),
    [
        (lambda home: home.pins.verify("Dana", "0000"), ["wait"] * 3 + ["wrong"] * 5),
        (lambda home: home.pins.recover("Dana", "0000", "AAAA"), ["wait"] * 3 + ["wrong"] * 5),
        (lambda home: home.pins.verify("Dana", "1111"), ["in"] * 8),
    ],
    ids=["PIN", "recovery code", "right PIN"],
)
def test_guesses_made_together_are_counted_in_turn(real_home, attempt, answers):
    assert in_processes(real_home, 8, lambda: attempt(Home(real_home.folder.root))) == answers


@pytest.mark.parametrize("damaged", [False, True])
def test_a_guess_counts_though_its_process_is_killed(real_home, tmp_path, damaged):
    root, file = real_home.folder.root, real_home.session("Dana").backups.make(tmp_path / "saved.zip").file
    database(real_home).close()
    if damaged:  # so the PIN is checked against a passing copy
        real_home.folder.database.write_text("junk" * 999)

    def put_back():
        restore(HomeFolder(root), file, "Dana", lambda name: "1111")

    def die_while_checking():
        pins._matches = lambda *_: os.kill(os.getpid(), signal.SIGKILL)
        put_back()

    assert in_processes(real_home, 5, die_while_checking) == []
    assert answer(put_back) == "wait"


def test_the_wait_doubles_and_a_right_pin_ends_it(real_home, computer):
    assert [guess(real_home, "0000") for _ in range(6)] == ["wrong"] * 5 + ["wait"]
    for seconds, pin, expected in [(30, "0000", "wrong"), (59, "1111", "wait"), (1, "1111", "in")]:
        computer.now += seconds
        assert guess(real_home, pin) == expected
    assert [guess(real_home, pin) for pin in ("0000", "1111")] == ["wrong", "in"]


@pytest.mark.parametrize("back", [10, 3600, 1e9])
def test_a_clock_set_back_neither_shortens_the_wait_nor_locks_anyone_out(real_home, computer, back):
    for _ in range(5):
        guess(real_home, "0000")
    for seconds in (-back, back, -back, 29):
        computer.now += seconds
        assert guess(real_home, "1111") == "wait"
    computer.now += 11
    assert guess(real_home, "1111") == "in"
