"""Running slow calls in threads, so that the app never stops answering keys.

A handler that needs the session is a `@flow` (or a `@refresher`), and makes each call through `off_thread`.
"""

import asyncio
import logging
from collections.abc import Awaitable, Callable
from functools import partial, wraps
from typing import Concatenate, ParamSpec, TypeVar
from weakref import WeakSet

from textual.dom import DOMNode
from textual.message import Message
from textual.worker import WorkerCancelled, WorkerFailed, get_current_worker

from homebase.common import errors

THREADS = "threads"

N = TypeVar("N", bound=DOMNode)
P = ParamSpec("P")
T = TypeVar("T")

log = logging.getLogger(__name__)


class Failed(Message):
    """A flow ended early. The nearest dialog or screen says why."""

    def __init__(self, reason: str) -> None:
        super().__init__()
        self.reason = reason


def explain(error: Exception) -> str:
    if isinstance(error, errors.FORESEEN):
        return errors.explain(error)
    log.error("Unexpected failure", exc_info=error)
    return f"Something went wrong in Homebase ({type(error).__name__}: {error}). Audit shows what was done."


async def off_thread(call: Callable[P, T], *args: P.args, **kwargs: P.kwargs) -> T:
    """From a flow, make a blocking call in a thread worker. Its exceptions are raised here."""
    worker = get_current_worker().node.run_worker(
        partial(call, *args, **kwargs), group=THREADS, description="Home", thread=True, exit_on_error=False
    )
    try:
        return await worker.wait()
    except WorkerFailed as failure:
        raise failure.error from None
    except WorkerCancelled:
        raise asyncio.CancelledError from None


def flow(method: Callable[Concatenate[N, P], Awaitable[None]]) -> Callable[Concatenate[N, P], None]:
    """Run an async method in the background. While it runs, calling it again does nothing.

    It ends with its widget, so a flow never outlives the visit of the person who started it.
    """
    running = WeakSet[N]()

    @wraps(method)
    def start(node: N, /, *args: P.args, **kwargs: P.kwargs) -> None:
        async def run() -> None:
            try:
                await method(node, *args, **kwargs)
            except Exception as error:
                node.post_message(Failed(explain(error)))
            finally:
                running.discard(node)

        if node not in running:
            running.add(node)
            # Not `run()`: a coroutine that is cancelled before it starts warns that it was never awaited.
            node.run_worker(run, description=method.__name__)  # type: ignore[arg-type]

    return start


def refresher(method: Callable[[N], Awaitable[None]]) -> Callable[[N], None]:
    """A flow that, if called while it runs, runs once more: it always ends on the latest state."""
    stale = WeakSet[N]()

    @flow
    async def catch_up(node: N) -> None:
        while node in stale:
            stale.discard(node)
            await method(node)

    @wraps(method)
    def start(node: N) -> None:
        stale.add(node)
        catch_up(node)

    return start
