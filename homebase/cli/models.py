"""Listing, installing and choosing language models."""

import shlex
import sys
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager
from typing import TYPE_CHECKING, Annotated, Any

import typer

from homebase.cli import display, prompts
from homebase.cli.command import FAMILY, Invocation, command, subcommands
from homebase.common.errors import BadInput, HomebaseError

if TYPE_CHECKING:
    from homebase.session import Session

model = subcommands("model", FAMILY, "Install and choose a language model.", own_command=False)


@command(model, "list")
def list_models(run: Invocation) -> None:
    """Show the models that can be installed, and those that are."""
    from homebase.llm.known_models import models_folder
    from homebase.llm.overview import overview

    chosen = run.open(advance=False).models.chosen if _has_home(run) else None
    rows = overview()
    run.emit(
        {"chosen": chosen, "folder": str(models_folder()), "models": rows},
        display.table(("Model", "Size", "Licence", "About"), (_cells(row, chosen) for row in rows)),
        "",
        *([f"This home's model: {chosen}."] if chosen else []),
        "Get one with `homebase model install NAME`.",
    )


def _cells(row: dict[str, Any], chosen: str | None) -> tuple[str, ...]:
    state = "in use" if row["name"] == chosen else "installed" if row["installed"] else ""
    return (
        f"{row['name']}\n{state}".strip(),
        f"{row['size_mb']:,} MB" if row["size_mb"] else "",
        row["licence"],
        " ".join(filter(None, (row["about"], row["measured"]))),
    )


@command(model, "install")
def install_model(
    run: Invocation,
    source: Annotated[
        str,
        typer.Argument(
            metavar="MODEL",
            help="tuned, a listed name, OWNER/REPO, OWNER/REPO/FILE.gguf, a folder or a file.",
        ),
    ],
    again: Annotated[bool, typer.Option("--again", help="Replace it if it is already installed.")] = False,
) -> None:
    """Fetch a model. A home that has none starts to use it."""
    from homebase.llm.choose import find_weights, has_runtime, open_model
    from homebase.llm.install import install
    from homebase.llm.model import INSTALL_EXTRA

    home = run.open(advance=False) if _has_home(run) else None
    session = run.session if home else None  # a wrong PIN should not wait for the download
    with _progress_bar() as progress:
        name = install(source, again=again, progress=progress)
    advice: str | None = f"To use it, run `homebase model use {shlex.quote(name)} --as NAME`, as an adult."
    if not has_runtime():
        advice = f"To run it you need the `local` extra. {INSTALL_EXTRA}"
    else:
        with closing(open_model(name)):  # a home should not be left with a model that does not load
            if session is None:
                advice = f"Try it with `homebase demo --model {shlex.quote(name)}`."
            elif session.models.chosen == "none" and (adult := _adult(run)):
                adult.choose_model(name)
    chosen = home is not None and home.models.chosen == name
    run.emit(
        {
            "installed": name,
            "files": [str(path) for path in find_weights(name).files],
            "chosen": chosen,
            "next": None if chosen and has_runtime() else advice,
        },
        display.marked("done", f"{name} is installed" + (", and this home uses it." if chosen else ".")),
        *([] if chosen and has_runtime() else [advice]),
    )


def _adult(run: Invocation) -> "Session | None":
    """The session of an adult who is acting. If no one is named, a terminal asks for one."""
    if run.session.person is None and sys.stdin.isatty() and not run.json:
        question = "To use it now, which adult are you? (Enter to skip)"
        if answer := prompts.ask_until(question, lambda name: name and run.guest.member(name)):
            run.acting_as = answer
            del run.session
    return run.session if run.session.is_adult else None


@command(model, "use")
def use_model(
    run: Invocation,
    choice: Annotated[
        str,
        typer.Argument(
            metavar="MODEL", help="none, tuned, an installed name, a GGUF, a checkpoint or a URL."
        ),
    ],
    adapter: Annotated[
        str | None, typer.Option("--adapter", metavar="FILE", help="A LoRA adapter for it, as a GGUF.")
    ] = None,
    judge: Annotated[
        bool | None,
        typer.Option("--judge/--no-judge", help="Whether it may stop to ask about your Guidance."),
    ] = None,
) -> None:
    """Choose this home's model. It takes an adult."""
    from homebase.evaluation.saved_readings import SavedReadings
    from homebase.llm.choose import is_url

    if adapter is not None and (choice == "none" or is_url(choice) or not adapter.endswith(".gguf")):
        raise BadInput("--adapter takes a .gguf file, and goes with a model on this machine.")
    models = run.open(advance=False).models
    choice = f"{choice}+{adapter}" if adapter else choice
    plans = choice != "none" and SavedReadings(run.folder).helps_to_plan(choice)
    run.session.choose_model(choice, judge=judge, plans=plans)
    said = [f"This home now uses {models.chosen}."]
    if choice == "none":
        said = ["This home now uses only the built-in reader."]
    elif models.tightens:
        said.append("It may stop to ask where your Guidance applies.")
    else:
        said.append("Its judgment is logged and changes nothing; --judge lets it ask about your Guidance.")
    said += ["It reads what the built-in reader is unsure of, as your reading shows that it helps."] * plans
    if is_url(choice):
        said.append("Requests and house rules will be sent there. `homebase doctor` checks that it answers.")
    run.emit(
        {"chosen": models.chosen, "judge": models.tightens, "plans": plans},
        display.marked("done", said[0]),
        *said[1:],
    )


def _has_home(run: Invocation) -> bool:
    """Models belong to the user, so they can be listed and installed before there is a home."""
    return bool(run.path or run.acting_as) or run.folder.household_file.exists()


@contextmanager
def _progress_bar() -> Iterator[Callable[[str, int, int], None]]:
    from rich.console import Console
    from rich.progress import Progress, TaskID

    console = Console(stderr=True)
    tasks: dict[str, TaskID] = {}

    def report(what: str, done: int, total: int) -> None:
        if what not in tasks:
            tasks[what] = bar.add_task(what, total=total or None, completed=done)
        bar.update(tasks[what], completed=done)

    with Progress(console=console, disable=not console.is_terminal, redirect_stdout=False) as bar:
        try:
            yield report
        except KeyboardInterrupt:
            raise HomebaseError("Stopped. Run this again to carry on from here.") from None
