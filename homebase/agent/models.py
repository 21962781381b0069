"""The home's language model: which one, whether it is loaded, and carrying on when it fails."""

import json
import threading
import time
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from contextvars import ContextVar
from dataclasses import asdict, dataclass, field
from functools import partial
from typing import TYPE_CHECKING, Literal, TypeVar, get_args

from homebase.common.errors import BadInput, HomebaseError, NotAllowed
from homebase.common.network import in_a_thread
from homebase.common.text import listed, shorten
from homebase.connectors.connections import is_loopback
from homebase.gate.context import HomeContext
from homebase.llm.model import COLD_PATIENCE, Model, ModelError

if TYPE_CHECKING:
    from logging import Logger

T = TypeVar("T")
Job = Literal["loading", "planning", "judging", "judging reads", "rewording"]
PlannerName = Literal["auto", "builtin", "model"]
State = Literal["none", "loading", "ready", "failed"]

NO_MODEL = "none"
# The choices whose judge may ask for a yes unless an adult says otherwise. List only what was
# measured to help more than it interrupts.
TIGHTENS_BY_DEFAULT: frozenset[str] = frozenset({"tuned", "smollm3"})
_NO_JUDGE = frozenset({"smollm3"})  # its ACT, ASK or REFUSE is little better than chance, and takes seconds

_PLANNERS: tuple[PlannerName, ...] = get_args(PlannerName)
_STRIKES = 3  # failures in a row at one job, before it is left alone for a while
_REST_SECONDS = 300
_GLANCE_SECONDS = 0.02
_STOP = ContextVar[threading.Event | None]("stop", default=None)
_MEANWHILE: dict[Job, str] = {
    "loading": "I couldn't load the model, so I'm working without it.",
    "planning": "The model couldn't read that, so I used my built-in reader.",
    "judging": "The model gave no judgment, so only the house rules and the ladder decided.",
    "judging reads": "I looked that up without the model's judgment.",
    "rewording": "The model gave no wording.",
}
_FIX = "To check it, run `homebase doctor`; to turn it off, `homebase model use none`."


class CalledOff(NotAllowed):
    """The request ends with it. Going on without the model would be a way round its checks."""


def _logger() -> "Logger":
    from logging import getLogger  # every command loads this module, and few have a model to report on

    return getLogger("homebase")


def checked_planner(name: str) -> PlannerName:
    if name not in _PLANNERS:
        raise BadInput(f"There is no planner {shorten(name)!r}. Choose {listed(_PLANNERS, 'or')}.")
    return name


def _leaves_the_machine(model: str) -> bool:
    return "://" in model and not is_loopback(model)


@dataclass(frozen=True)
class _Choice:
    """Which model the home uses. It is an adult's decision, and no action reaches it."""

    model: str = NO_MODEL
    judge: bool | None = None  # whether it may ask for a yes; None leaves that to the default
    plans: bool = False  # a reading showed that it helps the reader

    @property
    def tightens(self) -> bool:
        if self.model == NO_MODEL:
            return False
        return self.model in TIGHTENS_BY_DEFAULT if self.judge is None else self.judge


@dataclass(frozen=True)
class Deadlines:
    """In seconds; None waits for as long as it takes."""

    plan: float | None = 30
    rewording: float | None = 120
    judgment: float | None = 10
    judgment_of_a_read: float | None = 3  # it can change nothing, so it is not worth much of a wait


@dataclass
class _ModelState:
    """One chosen model: whether it is loaded, and which jobs it has been failing at."""

    choice: str
    model: Model | None = None
    loader: threading.Thread | None = None
    strikes: Counter[Job] = field(default_factory=Counter)
    resting: dict[Job, float] = field(default_factory=dict)  # until when
    trouble: dict[Job, str] = field(default_factory=dict)
    told: set[Job] = field(default_factory=set)

    def rests(self, job: Job) -> bool:
        return time.monotonic() < self.resting.get(job, float("-inf"))


class Models:
    """`given` overrides the home's choice for this process. It loads when it is first needed."""

    def __init__(
        self, context: HomeContext, given: Model | str | None = None, judge: bool | None = None
    ) -> None:
        self._context, self._given, self._judge = context, given, judge
        self._lock, self._waits = threading.RLock(), True
        self._state = (
            _ModelState(NO_MODEL)
            if given is None or isinstance(given, str)
            else _ModelState(given.name, given)
        )
        self.deadlines = Deadlines()
        self.failures = Counter[Job]()  # since the home was opened
        if isinstance(given, str):
            with suppress(ModelError):  # one that is only missing is reported in a reply, and done without
                self._given = self._checked(given)

    def _saved(self) -> _Choice:
        return _Choice(**json.loads(self._context.store.db.get("model") or "{}"))

    @property
    def chosen(self) -> str:
        """The home's choice: "none", a listed name, a path or a URL."""
        return self._saved().model

    def choose(self, choice: str, by: str | None, judge: bool | None = None, *, plans: bool = False) -> None:
        """`judge` says whether the model may ask for a yes; None leaves that to the default."""
        adult, db = self._context.require_adult(by, "choose the model"), self._context.store.db
        chosen = _Choice(self._checked(choice), judge, plans)
        effect = "may ask about Guidance" if chosen.tightens else "changes no verdict"
        summary = f"{adult} chose the model {chosen.model}. Its judgment {effect}."
        if chosen.model == NO_MODEL:
            summary = f"{adult} chose to use no model."
        with db.transaction():
            db.set("model", json.dumps(asdict(chosen)))
            self._context.log("model", summary, adult)

    def admit(self, choice: str) -> None:
        """An endpoint is sent the family's words, and a demo home sends nothing anywhere. Raises BadInput."""
        if self._context.signed.demo and _leaves_the_machine(choice):
            raise BadInput("A demo home only uses a model on this machine, such as http://127.0.0.1:8080/v1.")

    def _checked(self, choice: str) -> str:
        """The choice in a form that means the same from any folder."""
        if choice == NO_MODEL:
            return choice
        from homebase.llm.choose import anchored, check_choice  # a home with no model loads no runtime

        self.admit(choice)
        check_choice(choice)
        return anchored(choice)

    @property
    def in_use(self) -> str:
        if self._given is None:
            return self.chosen
        return self._given if isinstance(self._given, str) else self._given.name

    @property
    def tightens(self) -> bool:
        """Whether the judge may ask for a yes. Its judgment is logged either way."""
        if self._judge is not None:
            return self._judge
        chosen = self._saved()
        return (chosen if self.in_use == chosen.model else _Choice(self.in_use)).tightens

    @property
    def judges(self) -> bool:
        """Whether each step is put to it for a judgment."""
        return self.in_use not in _NO_JUDGE

    @property
    def helps_to_plan(self) -> bool:
        """Whether `auto` asks it. One that is handed in loaded is asked, which is how a reading is taken."""
        chosen = self._saved()
        return not isinstance(self._given, str | None) or (chosen.plans and self.in_use == chosen.model)

    @property
    def takes_an_adult(self) -> bool:
        """Whether the given model would send words elsewhere, or set aside a judge that an adult chose."""
        chosen = self._saved()
        if self._context.signed.demo or self.in_use == chosen.model:
            return False
        return _leaves_the_machine(self.in_use) or chosen.tightens

    @property
    def state(self) -> State:
        current = self._current()
        if current.model is None:
            return "none" if current.choice == NO_MODEL else "failed" if current.trouble else "loading"
        return "failed" if current.rests("planning") or current.rests("judging") else "ready"

    @property
    def trouble(self) -> str | None:
        """What last went wrong, unless the model has since recovered."""
        with self._lock:
            return next(reversed(self._current().trouble.values()), None)

    def news(self) -> str | None:
        """Trouble that nobody has been told of yet."""
        with self._lock:
            current = self._state
            untold = [job for job in current.trouble if job not in current.told]
            current.told.update(untold)
            return f"{_MEANWHILE[untold[0]]} {current.trouble[untold[0]]} {_FIX}" if untold else None

    def load_in_background(self) -> None:
        """From now on nothing waits for the model to load. Calling it again takes up a new choice."""
        self._waits = False
        self.loaded()

    def loaded(self) -> Model | None:
        """The model, if there is one and it can be had now."""
        with self._lock:
            current = self._current()
            if current.model or current.choice == NO_MODEL or current.rests("loading"):
                return current.model
            if current.loader is None or not current.loader.is_alive():
                current.loader = threading.Thread(
                    target=self._load, args=(current,), name="model", daemon=True
                )
                current.loader.start()
            loader = current.loader
        if self._waits:
            # A command that ended sooner would hang up on a server, which then gives up loading.
            patience = COLD_PATIENCE if "://" in current.choice else 1
            loader.join(self.deadlines.plan and self.deadlines.plan * patience)
            if loader.is_alive():
                self._failed(current, "loading", "It is taking too long to start.")
        return current.model

    def attempt(self, job: Job, work: Callable[[Model], T]) -> T | None:
        """What `work` returns; or None if there is no model to be had, or it failed."""
        model, current = self.loaded(), self._state
        if model is None or current.rests(job):
            return None
        try:
            result = self._unless_stopped(model, work)
        except CalledOff:
            raise
        except HomebaseError as error:
            self._failed(current, job, str(error))
            return None
        with self._lock:
            current.strikes[job] = 0
            current.trouble.pop(job, None)
            current.told.discard(job)
        return result

    @contextmanager
    def stopping_on(self, stop: threading.Event) -> Iterator[None]:
        """Within it, this thread's wait for the model ends with CalledOff once `stop` is set."""
        token = _STOP.set(stop)
        try:
            yield
        finally:
            _STOP.reset(token)

    def _unless_stopped(self, model: Model, work: Callable[[Model], T]) -> T:
        if (stop := _STOP.get()) is None:
            return work(model)
        outcome = in_a_thread(partial(work, model))
        while not stop.is_set():
            if outcome.done():
                return outcome.result()
            stop.wait(_GLANCE_SECONDS)
        model.interrupt()
        raise CalledOff("Stopped. I have done nothing more with that.")

    def _current(self) -> _ModelState:
        with self._lock:
            if self._state.choice != (choice := self.in_use):
                # Another thread may be using the old model, so it is not closed.
                self._state = _ModelState(choice)
            return self._state

    def _load(self, current: _ModelState) -> None:
        try:
            from homebase.llm.choose import open_model

            current.model = open_model(current.choice)
        except Exception as error:  # in this thread, nobody else would hear of it
            self._failed(current, "loading", str(error))
        else:
            with self._lock:
                current.trouble.clear()
            _logger().info("The model %s is ready.", current.choice)

    def _failed(self, current: _ModelState, job: Job, problem: str) -> None:
        with self._lock:
            self.failures[job] += 1
            current.strikes[job] += 1
            if current.trouble.get(job) != problem:
                _logger().warning("%s %s", _MEANWHILE[job], problem)
            current.trouble[job] = problem
            if job == "loading" or current.strikes[job] >= _STRIKES:
                # A server may unload its model during the rest, so one slow answer must not start another.
                current.resting[job], current.strikes[job] = time.monotonic() + _REST_SECONDS, 0
