"""Taking a reading: run each item that has not been run yet, then add them up."""

import shlex
import time
import uuid
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from datetime import UTC, datetime

from homebase.common.errors import BadInput
from homebase.common.text import counted
from homebase.evaluation import provenance
from homebase.evaluation.archive import Archive
from homebase.evaluation.items import Item, Result, Subject
from homebase.evaluation.names import HOLDOUT
from homebase.evaluation.reading import Reading, Setup
from homebase.evaluation.remembering import Remembering
from homebase.evaluation.statistics import estimates
from homebase.evaluation.suites import Suite
from homebase.llm.model import ModelError, Nonsense

Watch = Callable[[Sequence[Item]], Iterable[Item]]  # yields the items that it is given, showing progress


def take_reading(
    suite: Suite,
    subject: Subject,
    archive: Archive,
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
        commit=provenance.commit(),
    )
    journal, notes = archive.journal(setup), []
    done = journal.results()
    if done:
        notes.append(f"Resumed after {len(done)} items.")
    if suite.sealed:
        notes.append(
            f"This is opening number {archive.record_opening(setup, datetime.now(UTC))} of {HOLDOUT}."
        )
    for item in watch([item for item in suite.items if item.id not in done]):
        try:
            done[item.id] = _run(item, subject)
        except (ModelError, BadInput) as error:
            raise type(error)(
                f"{error} That was item {item.id!r}. Run the same command to carry on."
            ) from None
        journal.add(done[item.id])

    results = [done[item.id] for item in suite.items]
    baselines = suite.kind.baselines(suite.items)
    notes += _caveats(subject, results, judged_alone=bool(baselines))
    reading = Reading(
        **dict(setup),
        id=uuid.uuid4().hex[:6],
        at=datetime.now(UTC),
        seed=seed,
        hardware=provenance.hardware(),
        command=_command(setup, choice, seed, suite.sealed),
        seconds=round(time.monotonic() - began, 1),
        notes=notes,
        metrics=estimates(results, seed),
        baselines={name: estimates(marked, seed) for name, marked in baselines.items()},
        results=results,
    )
    archive.save(reading)
    journal.discard()
    return reading


def _run(item: Item, subject: Subject) -> Result:
    if subject.model is None:
        return item.run(subject)
    model = Remembering(subject.model)
    result = item.run(replace(subject, model=model))
    if outage := next((error for error in model.errors if not isinstance(error, Nonsense)), None):
        raise outage  # or the built-in planner's work would stand under the model's name
    return result.model_copy(update={"nonsense": len(model.errors)})


def _caveats(subject: Subject, results: Sequence[Result], *, judged_alone: bool) -> Iterator[str]:
    model = subject.model
    if model is None and judged_alone:
        yield "With no model there is no judgment to measure. Name one with --model."
    if model and not (judged_alone or model.plans):
        yield f"{model.name} only judges, so the built-in planner read every request."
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
