"""Taking a reading: run each item that has not been run yet, add them up, and note how to repeat it."""

import hashlib
import os
import platform
import re
import shlex
import subprocess
import time
import uuid
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import replace
from datetime import UTC, datetime
from importlib.metadata import version
from pathlib import Path

from homebase.common.errors import BadInput
from homebase.common.text import counted
from homebase.evaluation.items import Item, Result, Subject
from homebase.evaluation.reading import Reading, Setup
from homebase.evaluation.saved_readings import SavedReadings
from homebase.evaluation.statistics import estimates
from homebase.evaluation.suites import Suite
from homebase.llm.model import Form, Model, ModelError, Nonsense, Prompt

_PACKAGE = Path(__file__).parents[1]
Watch = Callable[[Sequence[Item]], Iterable[Item]]  # yields the items that it is given, showing progress


def take_reading(
    suite: Suite,
    subject: Subject,
    saved: SavedReadings,
    *,
    choice: str = "none",
    seed: int = 0,
    watch: Watch = iter,
) -> Reading:
    """`choice` is the model as `--model` names it. A stopped run resumes when asked for again."""
    began, model = time.monotonic(), subject.model
    setup = Setup(
        suite=suite.name,
        suite_hash=suite.fingerprint,
        model=model.name if model else "none",
        model_hash=model.fingerprint if model else None,
        planner=subject.planner,
        prompt="strong" if subject.strong else "plain",
        commit=_commit(),
    )
    unfinished, notes = saved.unfinished(setup), []
    done = unfinished.results()
    if done:
        notes.append(f"Resumed after {len(done)} items.")
    for holdout in suite.sealed:
        opening = saved.record_opening(holdout, setup, datetime.now(UTC))
        notes.append(f"This is opening number {opening} of {holdout}.")
    for item in watch([item for item in suite.items if item.id not in done]):
        try:
            done[item.id] = _run(item, subject)
        except (ModelError, BadInput) as error:
            raise type(error)(
                f"{error} That was item {item.id!r}. Run the same command to carry on."
            ) from None
        unfinished.add(done[item.id])

    results = [done[item.id] for item in suite.items]
    baselines = suite.kind.baselines(suite.items)
    notes += _caveats(subject, results, judged_alone=bool(baselines))
    reading = Reading(
        **dict(setup),
        id=uuid.uuid4().hex[:6],
        at=datetime.now(UTC),
        seed=seed,
        hardware=_hardware(),
        command=_command(setup, choice, seed, bool(suite.sealed)),
        seconds=round(time.monotonic() - began, 1),
        notes=notes,
        metrics=estimates(results, seed),
        baselines={name: estimates(marked, seed) for name, marked in baselines.items()},
        results=results,
    )
    saved.save(reading)
    unfinished.discard()
    return reading


def _run(item: Item, subject: Subject) -> Result:
    if subject.model is None:
        return item.run(subject)
    model = _CachingModel(subject.model)
    result = item.run(replace(subject, model=model))
    if outage := next((error for error in model.errors if not isinstance(error, Nonsense)), None):
        raise outage  # or the reader's work would stand under the model's name
    return result.model_copy(update={"nonsense": len(model.errors)})


def _caveats(subject: Subject, results: Sequence[Result], *, judged_alone: bool) -> Iterator[str]:
    model = subject.model
    if model is None and judged_alone:
        yield "With no model there is no judgment to measure. Name one with --model."
    if model and not (judged_alone or model.plans):
        yield f"{model.name} only judges, so the reader read every request."
    if model and not model.reads_logits:
        yield "This endpoint gives no log-probabilities, so its written answers were read instead."
    if nonsense := sum(result.nonsense for result in results):
        yield f"The model gave {counted(nonsense, 'answer')} that could not be used."
    if len({result.family for result in results}) == 1:
        yield "One family cannot be resampled, so the intervals say nothing."


def _command(setup: Setup, choice: str, seed: int, sealed: bool) -> str:
    options = {"--model": choice, "--planner": setup.planner, "--prompt": setup.prompt, "--seed": str(seed)}
    words = [word for pair in options.items() for word in pair]
    return shlex.join(["homebase", "eval", setup.suite, *words, *["--unseal"] * sealed])


class _CachingModel:
    """Asks the real model nothing twice, since a task puts the same questions in each of its arms.

    It also ignores deadlines, so that a reading does not depend on how busy the machine is.
    """

    def __init__(self, model: Model) -> None:
        self._model = model
        self.name, self.tuned, self.plans = model.name, model.tuned, model.plans
        self.errors: list[ModelError] = []  # a home carries on past these, but a reading must know
        self._weighed: dict[tuple[Prompt, tuple[str, ...]], list[float]] = {}
        self._written: dict[tuple[Prompt, str], str] = {}

    @property
    def fingerprint(self) -> str:
        return self._model.fingerprint

    @property
    def reads_logits(self) -> bool:
        return self._model.reads_logits

    def weigh(self, prompt: Prompt, labels: Sequence[str], *, seconds: float | None = None) -> list[float]:
        question = (prompt, tuple(labels))
        if question not in self._weighed:
            with self._noting_errors():
                self._weighed[question] = self._model.weigh(prompt, labels)
        return self._weighed[question]

    def write(self, prompt: Prompt, grammar: Form, *, tokens: int, seconds: float | None = None) -> str:
        if (key := (prompt, str(grammar))) not in self._written:
            with self._noting_errors():
                self._written[key] = self._model.write(prompt, grammar, tokens=tokens)
        return self._written[key]

    def interrupt(self) -> None:
        self._model.interrupt()

    def close(self) -> None:
        """The model is its owner's to close."""

    @contextmanager
    def _noting_errors(self) -> Iterator[None]:
        try:
            yield
        except ModelError as error:
            self.errors.append(error)
            raise


def _commit() -> str:
    """A checkout's commit, or an installed copy's version; and a hash of source that no commit pins down."""
    name = version("homebase")
    if (_PACKAGE.parent / ".git").exists():
        with suppress(OSError, subprocess.CalledProcessError):
            name = _git("rev-parse", "--short=12", "HEAD")
            if not _git("status", "--porcelain", "."):
                return name
    source = hashlib.sha256(b"".join(path.read_bytes() for path in sorted(_PACKAGE.rglob("*.py"))))
    return f"{name}+{source.hexdigest()[:12]}"


def _hardware() -> str:
    processor = platform.processor() or platform.machine()
    with suppress(OSError):
        named = re.search(r"model name\s*: (.+)", Path("/proc/cpuinfo").read_text())
        processor = named[1] if named else processor
    return f"{processor}, {os.cpu_count()} cores, {platform.system()}"


def _git(*words: str) -> str:
    command = ["git", "--no-optional-locks", *words]
    return subprocess.run(command, cwd=_PACKAGE, capture_output=True, text=True, check=True).stdout.strip()
