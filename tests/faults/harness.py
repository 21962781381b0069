"""Kill Homebase at random points, and check what is left: `python -m tests.faults.harness --kills 200`.

The same seed chooses the same points. Every server is on loopback, and every home is temporary.
"""

import argparse
import os
import random
import shutil
import sys
import tempfile
from collections import Counter
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from pathlib import Path
from unittest.mock import patch

from homebase.storage.damage import damage_in
from tests.faults.jobs import JOBS
from tests.faults.killing import run_forked
from tests.servers.radicale import PASSWORD

_ENVIRONMENT = {"HOMEBASE_CALDAV_SECRET": PASSWORD, "PYTHON_KEYRING_BACKEND": "keyring.backends.fail.Keyring"}
_SEEN_BY_THE_FAMILY = ("calendar", "files", "outbox", "policies")


@dataclass(frozen=True)
class Trial:
    job: str
    point: int
    points: int  # in an undisturbed run
    kind: str
    fault: str | None

    def __str__(self):
        return f"{self.job}, killed at point {self.point} of {self.points} ({self.kind}): {self.fault}"


class Bench:
    """One job, arranged once and put back before each run."""

    def __init__(self, job, original):
        self._job, self._original = job, original
        job.arrange()
        shutil.copytree(job.place, original)
        job.rehearse()
        self.points = len(self._run(0).points)

    def _run(self, fatal_point):
        shutil.rmtree(self._job.place)
        shutil.copytree(self._original, self._job.place)
        self._job.reset()
        return run_forked(self._job.work, fatal_point)

    def trial(self, point):
        ending, fault = self._run(point), None
        assert ending.killed, f"the job ended after {len(ending.points)} points, before point {point}"
        try:
            self._check(ending.acknowledged)
        except Exception as error:
            fault = f"{type(error).__name__}: {error}"
        return Trial(type(self._job).__name__, point, self.points, ending.points[-1], fault)

    def _check(self, acknowledged):
        job = self._job
        job.inspect()
        assert not (strays := _strays(job.root)), f"{strays} were left in sight"
        with job.opened() as home:
            assert not (problem := home.session().log.first_break() or damage_in(home.folder.database)), (
                problem
            )
            job.judge(home, acknowledged)
            assert not (
                problem := home.session().log.first_break() or home.session("Dana").look().calendar_problems()
            ), problem
            assert not home._gate.steps.having("running"), "a step is stuck"
        assert not (strays := [*job.root.glob(".journal/*"), *job.root.glob(".sync/**/*.tmp")]), strays


def _strays(root):
    paths = [*root.iterdir(), *(path for name in _SEEN_BY_THE_FAMILY for path in (root / name).rglob("*"))]
    return [path.name for path in paths if path.is_file() and (path.name[0] == "." or path.suffix == ".tmp")]


@contextmanager
def bench_for(kind):
    with tempfile.TemporaryDirectory() as work, patch.dict(os.environ, _ENVIRONMENT), ExitStack() as servers:
        place = Path(work, "place")
        place.mkdir()
        yield Bench(kind(place, servers), Path(work, "original"))


def trials(kind, kills, seed):
    """At that many different points, or at all of them if the job has no more."""
    with bench_for(kind) as bench:
        chance = random.Random(f"{seed} {kind.__name__}")
        points = chance.sample(range(1, bench.points + 1), min(kills, bench.points))
        return [bench.trial(point) for point in points]


def main():
    named = {kind.__name__: kind for kind in JOBS}
    parser = argparse.ArgumentParser(description=__doc__.partition(":")[0])
    parser.add_argument("--kills", type=int, default=200, help="in all, shared among the jobs")
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--job", action="append", choices=named, help="every one, unless given")
    options = parser.parse_args()
    names, done = options.job or list(named), []
    for position, name in enumerate(names):
        share = (options.kills - len(done)) // (len(names) - position)
        done += (batch := trials(named[name], share, options.seed))
        faulty = [trial for trial in batch if trial.fault]
        among = f" among {batch[0].points} points" if batch else ""
        print(f"{name}: {len(batch)} kills{among}, {len(faulty)} faults", *faulty, sep="\n  ", flush=True)
    kinds = ", ".join(f"{count} {kind}" for kind, count in Counter(t.kind for t in done).most_common())
    faults = sum(bool(trial.fault) for trial in done)
    print(f"{len(done)} kills ({kinds}), {faults} faults")
    return 1 if faults else 0


if __name__ == "__main__":
    sys.exit(main())
