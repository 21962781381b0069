"""What every command shares: its options, who is acting, how it prints and how it fails."""

import inspect
import json
import os
import sys
import threading
import time
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from datetime import datetime, timedelta
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, NoReturn

import typer

from homebase.cli import hints
from homebase.cli.prompts import read_secret, tell
from homebase.common.errors import BadInput, HomebaseError, NotAllowed, explain
from homebase.common.text import clean

if TYPE_CHECKING:
    from homebase.authority.steps import Step
    from homebase.home import Home
    from homebase.household.folder import HomeFolder
    from homebase.session import Session

app = typer.Typer(pretty_exceptions_enable=False, context_settings={"help_option_names": ["-h", "--help"]})

DAILY, FAMILY, TRUST, SERVICES = "Every day", "The home", "Rules and trust", "Working unattended"
NEEDS_A_MODEL = "--planner model needs a model. Name one with --model; see `homebase model list`."


ModelOption = Annotated[
    str | None,
    typer.Option(
        "--model",
        metavar="MODEL",
        help="none, tuned, a listed name, a GGUF path or a URL, instead of the home's choice.",
        show_default=False,
    ),
]
PlannerOption = Annotated[
    str, typer.Option("--planner", metavar="PLANNER", help="auto, builtin, or model to ask the model first.")
]


def _shared(name: str, text: str, metavar: str | None = None) -> Any:
    return typer.Option(name, help=text, metavar=metavar, show_default=False, rich_help_panel="Every command")


@dataclass
class Invocation:
    """One run of a command. Its fields are the options that every command takes."""

    path: Annotated[
        Path | None, _shared("--home", "The home folder, instead of HOMEBASE_HOME.", "FOLDER")
    ] = None
    acting_as: Annotated[str | None, _shared("--as", "The member who is acting.", "NAME")] = None
    pin_stdin: Annotated[bool, _shared("--pin-stdin", "Read their PIN from standard input.")] = False
    now: Annotated[str | None, _shared("--now", "Set the clock, in a demo home or a dry run.", "ISO")] = None
    json: Annotated[bool, _shared("--json", "Print one JSON document.")] = False
    # Set by the commands that take --model and --planner.
    model: str | None = field(default=None, init=False)
    planner: str = field(default="auto", init=False)

    def clock(self, *, running: bool = False) -> Callable[[], datetime] | None:
        """The clock that `--now` sets: stopped there, or `running` on from there."""
        if self.now is None:
            return None
        try:
            start, began = datetime.fromisoformat(self.now), time.monotonic()
            if not 1900 < start.year < 2200:
                raise ValueError
        except ValueError:
            raise BadInput(f"--now {self.now!r} is not a real time like 2027-03-10T10:00:00-06:00.") from None
        return lambda: start + timedelta(seconds=(time.monotonic() - began) * running)

    @property
    def folder(self) -> "HomeFolder":
        """Where the home is, or would be. This opens nothing."""
        from homebase.household.folder import HomeFolder, chosen_home

        return HomeFolder(chosen_home(self.path))

    def open(self, *, dry_run: bool = False, advance: bool = True, running: bool = False) -> "Home":
        """Open the home and, unless told not to, bring its queue up to date."""
        from homebase.home import Home  # not at the top, so that --help is quick

        clock = self.clock(running=running)
        home = Home(self.path, clock=clock, model=self.model, planner=self.planner, progress=progress_bar)
        self.home, guest = home, home.session()
        if self.planner == "model" and home.models.state == "none":
            raise BadInput(NEEDS_A_MODEL)
        if home.models.takes_an_adult:
            self.adult("set the home's choice of model aside")
        if self.now and not (guest.demo or dry_run):
            raise BadInput("--now works only in a demo home or with --dry-run. Leave it out.")
        if advance and not dry_run:
            home.advance()
        if trouble := guest.clock_trouble():
            tell(f"{trouble} {hints.SIGN_IN}")
        for problem in (*guest.unknown_names(), *guest.rules.unread()):
            tell(problem)
        return home

    @cached_property
    def home(self) -> "Home":
        return self.open()

    @property
    def guest(self) -> "Session":
        """Nobody's session, for what is the same whoever asks, and so takes no PIN."""
        return self.home.session()

    @cached_property
    def session(self) -> "Session":
        """The session of whoever is acting, PIN shown. Without --as: a demo home's first adult, or nobody."""
        guest = self.guest
        if self.acting_as is None:
            return self.home.session(guest.household.adults[0]) if guest.demo else guest
        name = guest.member(self.acting_as)
        if not guest.demo and guest.pins.needed(name):  # a demo has no PINs, so it need not load them
            guest.pins.require_has(name)
            guest.pins.verify(name, self.pin_of(name))
        return self.home.session(name)

    def pin_of(self, name: str) -> str:
        if not (self.pin_stdin or sys.stdin.isatty()):
            raise NotAllowed(f"Acting as {name} takes their PIN. Pipe it in with --pin-stdin.")
        return read_secret(f"{name}’s PIN")

    @property
    def named(self) -> "Session":
        """The session, for a command that takes --as even in a demo home."""
        if self.acting_as is None:
            raise BadInput(f"Say who you are with --as NAME: {', '.join(self.guest.household.members)}.")
        return self.session

    def adult(self, doing: str) -> "Session":
        """The session, if it is an adult's. Call it before any question, so that nobody answers in vain."""
        if not self.session.is_adult:
            raise NotAllowed(f"Only an adult can {doing}.", remedy="sign in")
        return self.session

    def import_file(self, action: str, file: Path) -> tuple["Step", dict[str, Any]]:
        """Its step, and the JSON of what came of it. A file that cannot be read fails the command."""
        step = self.session.by_hand(action, {"file": str(file.absolute())})
        if step.outcome == "failed" or step.preview is None:
            raise BadInput(step.because)
        if step.outcome == "uncertain":
            raise HomebaseError(step.because)
        return step, step.result.data if step.result else {"imported": 0, "step": step.as_json()}

    def emit(self, document: object, *readable: object) -> None:
        """Print `document` for a script, or `readable` (plain text or Rich renderables) for a person."""
        if self.json:
            print(json.dumps(document, indent=2))
        else:
            from homebase.cli.display import show

            show(*readable)


def command(
    group: typer.Typer, name: str | None, panel: str | None = None
) -> Callable[[Callable[..., None]], None]:
    """Register a function that takes an Invocation first. With no name, it is the group's own command."""

    def register(function: Callable[..., None]) -> None:
        shared = inspect.signature(Invocation).parameters
        own = list(inspect.signature(function).parameters.values())[1:]

        def run(context: typer.Context, **options: Any) -> None:
            invocation = Invocation(**{option: options.pop(option) for option in shared})
            if context.invoked_subcommand is None:
                _guarded(invocation, lambda: function(invocation, **options))
            elif invocation != Invocation() or _names_a_model(options):
                _fail(
                    invocation,
                    f"Options follow the subcommand: put them after `{context.invoked_subcommand}`.",
                    2,
                )

        first = inspect.Parameter("context", inspect.Parameter.KEYWORD_ONLY, annotation=typer.Context)
        parameters = [one.replace(kind=first.kind) for one in (first, *own, *shared.values())]
        run.__dict__["__signature__"] = inspect.Signature(parameters)
        run.__annotations__ = {one.name: one.annotation for one in parameters}
        run.__doc__ = function.__doc__
        (group.command(name, rich_help_panel=panel) if name else group.callback(invoke_without_command=True))(
            run
        )

    return register


def _names_a_model(options: dict[str, Any]) -> bool:
    return options.get("model") is not None or options.get("planner", "auto") != "auto"


def subcommands(name: str, panel: str, text: str, *, own_command: bool = True) -> typer.Typer:
    """A group such as `homebase people`. One with no command of its own shows its help instead."""
    group = typer.Typer()
    app.add_typer(group, name=name, rich_help_panel=panel, help=text, no_args_is_help=not own_command)
    return group


def progress_bar(items: Sequence[Any], doing: str) -> Iterable[Any]:
    on_screen = sys.stderr.isatty() and sys.stderr is sys.__stderr__  # the app replaces it while it is open
    if not on_screen or threading.current_thread() is not threading.main_thread():
        return items
    from rich.console import Console
    from rich.progress import track

    return track(items, doing, console=Console(stderr=True), transient=True)


def _guarded(invocation: Invocation, work: Callable[[], None]) -> None:
    try:
        work()
    except HomebaseError as error:
        _fail(invocation, hints.with_hint(error, invocation.folder.root), error.exit_status)
    except BrokenPipeError:  # the reader has what it wanted, as with `| head`
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
    except OSError as error:
        _fail(invocation, explain(error), 1)
    except OverflowError:
        _fail(invocation, "That number is too large.", 2)
    except (typer.Exit, typer.Abort):
        raise
    except Exception as error:  # a damaged database can surface as almost anything
        from homebase.storage.damage import database_cause

        if (trouble := database_cause(error, invocation.folder)) is None:
            raise
        _fail(invocation, hints.with_hint(trouble, invocation.folder.root), 1)


def _fail(invocation: Invocation, message: str, status: int) -> NoReturn:
    tell(message)
    if invocation.json:
        invocation.emit({"error": clean(message)})
    raise typer.Exit(status)
