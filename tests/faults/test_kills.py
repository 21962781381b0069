"""A short, seeded run of the fault harness, and proof that it notices each kind of fault."""

import os

import pytest

from homebase.common.disk.writing import write_atomically
from tests.faults.harness import trials
from tests.faults.jobs import JOBS, AllOrNothing
from tests.helpers import add_files

pytestmark = pytest.mark.skipif(not hasattr(os, "fork"), reason="it kills forked processes")

EVERY_POINT = 1000


@pytest.mark.parametrize("job", JOBS)
def test_a_kill_loses_and_doubles_nothing(job):
    done = trials(job, kills=3, seed=7)
    assert len(done) == 3
    assert [str(trial) for trial in done if trial.fault] == []


class Unsafe(AllOrNothing):
    def furnish(self, home):
        add_files(home, "note.md")

    def acts(self):
        return [self.act]

    def log(self, home):
        home._gate.context.store.log.append("people", home.session().now(), summary="The note was changed.")


class WritingInPlace(Unsafe):
    def act(self, home):
        (home.folder.files / "note.md").write_text("Bed at eight.")


class WritingBeforeLogging(Unsafe):
    def act(self, home):
        write_atomically(home.folder.files / "note.md", "Bed at eight.")
        self.log(home)


class AcknowledgingBeforeWriting(Unsafe):
    act = Unsafe.log

    def work(self, acknowledge):
        acknowledge()
        super().work(lambda: None)


@pytest.mark.parametrize(
    ("job", "complaints"),
    [
        (WritingInPlace, ["half-written"]),
        (WritingBeforeLogging, ["left in sight", "the log and the home disagree"]),
        (AcknowledgingBeforeWriting, ["not as it was acknowledged"]),
    ],
)
def test_the_harness_notices_an_unsafe_job(job, complaints):
    faults = " ".join(trial.fault or "" for trial in trials(job, EVERY_POINT, seed=7))
    assert [complaint for complaint in complaints if complaint in faults] == complaints
