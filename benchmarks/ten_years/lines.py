"""What a line of the table is, and what each measurement is given."""

import os
import subprocess
import time
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path
from statistics import median

SCALING_GOAL = 1.5


@dataclass(frozen=True)
class Bench:
    """The two homes. They are reused between runs, so a measurement should change them little."""

    full: Path
    tenth: Path
    scratch: Path  # empty at the start of a run
    runs: int  # of each whole process
    cpu: bool  # count processor time, which a busy machine disturbs less than the clock

    def clock(self) -> float:
        """Seconds, for timing work within this process."""
        return time.process_time() if self.cpu else time.perf_counter()

    def seconds(self, command: Sequence[str | Path]) -> float:
        """How long one whole process takes."""
        began = time.perf_counter()
        with subprocess.Popen(command, stdin=subprocess.DEVNULL, stdout=subprocess.DEVNULL) as process:
            _, status, usage = os.wait4(process.pid, 0)
        if status:
            raise SystemExit(f"This failed: {' '.join(map(str, command))}")
        return usage.ru_utime + usage.ru_stime if self.cpu else time.perf_counter() - began

    def medians(self, *commands: Sequence[str | Path]) -> list[float]:
        """Each command's median time. They take turns, after one round that warms their caches."""
        rounds = [[self.seconds(command) for command in commands] for _ in range(self.runs + 1)]
        return [median(times) for times in zip(*rounds[1:], strict=True)]


@dataclass(frozen=True)
class Line:
    """`full` meets its goal if it is within `limit`: a multiple of `baseline`, or with none, in `unit`."""

    what: str
    unit: str
    full: float
    tenth: float | None = None  # with it, the line must also be within SCALING_GOAL of this
    limit: float | None = None
    baseline: tuple[str, float] | None = None

    @property
    def met(self) -> bool:
        scale = self.baseline[1] if self.baseline else 1
        within = self.limit is None or self.full <= self.limit * scale
        return within and (self.tenth is None or self.full <= SCALING_GOAL * self.tenth)

    def cells(self) -> list[str]:
        baseline = goal = tenth = ""
        if self.baseline:
            name, value = self.baseline
            baseline = f"{name}: {self._say(value)} ({self.full / value:.2f}×)"
        if self.limit:
            goal = f"{self.limit:g}×" if self.baseline else f"{self.limit:g} {self.unit}"
        if self.tenth:
            tenth = f"{self._say(self.tenth)} ({self.full / self.tenth:.2f}×)"
        return [self.what, self._say(self.full), baseline, goal, tenth, "yes" if self.met else "no"]

    def _say(self, value: float) -> str:
        return f"{value:.{0 if value >= 100 else 1 if value >= 10 else 2}f} {self.unit}"


HEADINGS = ["What", "Ten years", "Baseline", "Goal", "A tenth the size", "Met"]
Measurement = Callable[[Bench], Iterable[Line]]
