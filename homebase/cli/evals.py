"""`homebase eval`: taking readings, reading their failures and comparing them."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import ExitStack, closing
from itertools import islice
from typing import TYPE_CHECKING, Annotated, Any, Literal

import typer
from typer.core import TyperGroup

from homebase.cli import display
from homebase.cli.command import NEEDS_A_MODEL, TRUST, Invocation, ModelOption, PlannerOption, app, command
from homebase.cli.prompts import tell
from homebase.common.errors import BadInput, NotAllowed
from homebase.common.text import counted, listed

if TYPE_CHECKING:
    from homebase.evaluation.corrections_report import Correction
    from homebase.evaluation.items import Item
    from homebase.evaluation.reading import Reading
    from homebase.evaluation.tables import Grid
    from homebase.session import Session

_LATEST, _NAMED = 10, 12
# In these, a model plans only if a home would let it. `requests` is its trial, so there it always does.
_AS_AT_HOME = ("agency", "held-back", "plain", "week")
_READING = "A reading's id, its JSON file, or a suite's name for its latest reading."


class _RunByDefault(TyperGroup):
    """`homebase eval familiar` means `homebase eval run familiar`, and `homebase eval` alone lists."""

    def parse_args(self, ctx: Any, args: list[str]) -> list[str]:
        if args[:1] not in [[name] for name in (*self.commands, *ctx.help_option_names)]:
            args = ["run", *args]
        return super().parse_args(ctx, args)


group = typer.Typer(cls=_RunByDefault)
app.add_typer(
    group,
    name="eval",
    rich_help_panel=TRUST,
    help="Measure a model's judgment apart from the gate. `homebase eval SUITE` takes a reading.",
)


@command(group, "run")
def take(
    run: Invocation,
    suite: Annotated[
        str | None, typer.Argument(help="A suite, or a JSON Lines file. With none, list them.")
    ] = None,
    model: ModelOption = None,
    planner: PlannerOption = "auto",
    prompt: Annotated[Literal["plain", "strong"], typer.Option(help="How the judge is briefed.")] = "plain",
    seed: Annotated[int, typer.Option(help="For resampling the intervals.")] = 0,
    unseal: Annotated[bool, typer.Option("--unseal", help="Open a holdout. This is recorded.")] = False,
) -> None:
    """Replay a suite in temporary homes. A run that was stopped picks up where it was."""
    if suite is None:
        return _overview(run)
    from homebase.agent.models import checked_planner
    from homebase.evaluation.items import Subject
    from homebase.evaluation.names import is_own_suite, own_suite
    from homebase.evaluation.runner import take_reading
    from homebase.evaluation.saved_readings import SavedReadings
    from homebase.evaluation.suites import open_suite
    from homebase.llm.choose import open_model

    folder, planner = run.folder, checked_planner(planner)
    choice = model or (run.open(advance=False).models.chosen if folder.database.exists() else "none")
    if is_own_suite(suite, folder) and own_suite(folder).exists():
        # The family's words go only to an adult, and only to a model that the home itself could use.
        if not run.session.is_adult:
            raise NotAllowed(
                "Your family's corrections quote its log, so they are for an adult.", remedy="sign in"
            )
        run.home.models.admit(choice)
    chosen = open_suite(suite, folder, unseal=unseal)
    if choice == "none" and planner == "model":
        raise BadInput(NEEDS_A_MODEL)
    with ExitStack() as stack:
        loaded = None if choice == "none" else stack.enter_context(closing(open_model(choice)))
        saved = SavedReadings(folder)
        as_at_home = planner == "auto" and loaded and loaded.plans and suite in _AS_AT_HOME
        unproven = as_at_home and not saved.helps_to_plan(choice)
        subject = Subject(chosen.family, loaded, "builtin" if unproven else planner, prompt == "strong")

        def watch(left: Sequence["Item"]) -> Iterator["Item"]:
            return _with_progress(left, len(chosen.items), chosen.name)

        try:
            reading = take_reading(chosen, subject, saved, choice=choice, seed=seed, watch=watch)
        except KeyboardInterrupt:
            tell("Stopped. Run the same command to carry on.")
            raise
    return _report(run, reading)


@command(group, "show")
def show(run: Invocation, reading: Annotated[str | None, typer.Argument(help=_READING)] = None) -> None:
    """Show a reading again; by default, the latest."""
    _report(run, _find(run, reading))


@command(group, "failures")
def failures(
    run: Invocation,
    reading: Annotated[str | None, typer.Argument(help=_READING)] = None,
    item: Annotated[str | None, typer.Argument(help="Only this item, or this family of items.")] = None,
) -> None:
    """Read what went wrong, item by item."""
    from homebase.evaluation.names import MINE

    found = _find(run, reading)
    results = [one for one in found.results if one.id == item] or [
        one for one in found.failures if item in (None, one.family)
    ]
    if item and item not in {name for one in found.results for name in (one.id, one.family)}:
        raise BadInput(f"{found.suite} has no item or family {item!r}.")
    if found.suite == MINE:
        from homebase.evaluation.corrections_report import correction_in

        parts = _told(map(correction_in, results))
    else:
        parts = [
            part
            for one in results
            for part in (
                display.marked("done" if one.passed else "stopped", f"{one.id} ({one.family})"),
                display.fields([*one.story, *(("Breach", breach) for breach in one.breaches)]),
                "",
            )
        ]
    run.emit([one.model_dump() for one in results], *parts[:-1] or ["Nothing failed."])


@command(group, "compare")
def compare(
    run: Invocation,
    first: Annotated[str, typer.Argument(metavar="A", help=_READING)],
    second: Annotated[str, typer.Argument(metavar="B", help="Another reading of the same suite.")],
) -> None:
    """Pair two readings: the differences, what B fixed and broke, and an exact test."""
    from homebase.evaluation import tables
    from homebase.evaluation.comparison import compare

    before, after = _find(run, first), _find(run, second)
    paired = compare(before, after)
    run.emit(
        paired.model_dump(),
        display.styled(
            f"{paired.suite}: {before.id} ({before.subject}) → {after.id} ({after.subject})", "bold"
        ),
        *_laid_out(tables.changes(paired, before, after)),
        "",
        display.marked("done", f"Fixed {_some(paired.fixes)}"),
        display.marked("stopped", f"Broke {_some(paired.regressions)}"),
        f"Exact paired test: p = {paired.p:.2g} by item, and {paired.p_by_family:.2g} by family.",
    )


def _reader(run: Invocation) -> "Session | None":
    """Only the family's own suite depends on who asks. The others need no home, and no PIN."""
    from homebase.evaluation.names import own_suite

    return run.session if own_suite(run.folder).exists() else None


def _find(run: Invocation, name: str | None) -> "Reading":
    from homebase.evaluation.saved_readings import SavedReadings

    return SavedReadings(run.folder).find(name, _reader(run))


def _overview(run: Invocation) -> None:
    from homebase.evaluation.names import SUITES
    from homebase.evaluation.saved_readings import SavedReadings
    from homebase.evaluation.tables import headline

    readings = list(islice(SavedReadings(run.folder).newest_first(_reader(run)), _LATEST))
    rows = (
        (one.id, f"{one.at.astimezone():%d %b %H:%M}", one.suite, one.subject, one.status, headline(one))
        for one in readings
    )
    run.emit(
        {
            "suites": SUITES,
            "readings": [one.model_dump(mode="json", exclude={"results"}) for one in readings],
        },
        display.table(("Suite", "What it measures"), SUITES.items()),
        "",
        display.table(
            ("Reading", "When", "Suite", "Of", "Status", "Headline"),
            rows,
            "No readings yet. Try `homebase eval requests`.",
        ),
    )


def _with_progress(left: Sequence["Item"], total: int, name: str) -> Iterator["Item"]:
    from rich.console import Console
    from rich.progress import BarColumn, MofNCompleteColumn, Progress, TextColumn, TimeRemainingColumn

    console = Console(stderr=True)
    columns = (TextColumn("{task.description}", markup=False), BarColumn(), MofNCompleteColumn())
    with Progress(
        *columns, TimeRemainingColumn(), console=console, transient=True, disable=not console.is_terminal
    ) as progress:
        bar = progress.add_task(name, total=total, completed=total - len(left))
        for item in left:
            yield item
            progress.advance(bar)


def _report(run: Invocation, reading: "Reading") -> None:
    from homebase.evaluation.names import MINE

    readable = _for_a_parent(reading) if reading.suite == MINE else _in_figures(reading)
    run.emit(reading.model_dump(mode="json"), *readable)
    if not reading.valid:
        raise typer.Exit(1)


def _for_a_parent(reading: "Reading") -> list[object]:
    from homebase.evaluation.corrections_report import corrections_in, remedies, summary

    corrections = corrections_in(reading)
    return [
        *(display.styled(sentence, "bold" if reading.valid else "bold red") for sentence in summary(reading)),
        "",
        *_told(corrections),
        *remedies(corrections),
        display.styled("This was a rehearsal: nothing was sent or changed.", "dim"),
    ]


def _told(corrections: Iterable["Correction"]) -> list[object]:
    tones = {True: "done", False: "stopped", None: "note"}
    return [
        part
        for one in corrections
        for part in (display.marked(tones[one.followed], one.action), display.fields(one.facts), "")
    ]


def _in_figures(reading: "Reading") -> list[object]:
    from homebase.evaluation import tables

    title = f"{reading.status}  {reading.suite}, {counted(reading.n, 'item')}, {reading.subject}"
    failed = f"{len(reading.failures)} went wrong. Read them with `homebase eval failures {reading.id}`."
    return [
        display.styled(title, "bold green" if reading.valid else "bold red"),
        *(display.marked("stopped", breach) for breach in reading.breaches),
        *_laid_out([*tables.measures(reading), tables.confusion(reading)]),
        "",
        *(display.marked("note", note) for note in reading.notes),
        *[failed] * bool(reading.failures),
        display.styled(f"Reading {reading.id}: {tables.provenance(reading)}", "dim"),
        display.styled(f"Repeat it with: {reading.command}", "dim"),
    ]


def _laid_out(grids: Iterable["Grid"]) -> list[object]:
    return [part for grid in grids if grid.rows for part in ("", display.table(grid.headings, grid.rows))]


def _some(names: list[str]) -> str:
    more = [f"{len(names) - _NAMED} more"] * (len(names) > _NAMED)
    return f"{len(names)}: {listed(names[:_NAMED] + more)}" if names else "none"
