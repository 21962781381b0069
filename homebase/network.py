"""What every client of another machine needs: where that machine is, and a deadline that holds."""

import ipaddress
from collections.abc import Callable
from concurrent.futures import Future
from threading import Thread
from typing import TypeVar

T = TypeVar("T")


def is_at_home(host: str) -> bool:
    """Whether it is this machine or on the home's own network."""
    try:
        return not ipaddress.ip_address(host).is_global
    except ValueError:
        return "." not in host or host.endswith((".local", ".lan", ".home.arpa"))


def within(seconds: float, work: Callable[[], T]) -> T:
    """Or TimeoutError. HTTP clients time each read, so a server that drips could hold one for ever."""
    outcome: Future[T] = Future()

    def run() -> None:
        try:
            outcome.set_result(work())
        except BaseException as error:
            outcome.set_exception(error)

    Thread(target=run, daemon=True).start()
    return outcome.result(seconds)
