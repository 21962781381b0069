"""Asking at the terminal. Questions go to standard error, so that standard output stays a script's."""

import getpass
import sys
from collections.abc import Callable
from typing import TypeVar

from homebase.common.errors import BadInput, HomebaseError
from homebase.common.text import clean, one_line

T = TypeVar("T")


def tell(text: str = "") -> None:
    print(clean(text), file=sys.stderr)


def _line(*, optional: bool = False) -> str:
    line = sys.stdin.readline()
    if not line and not optional:
        raise HomebaseError("The input ended before I had an answer, so nothing was changed.")
    return line.rstrip("\r\n")


def ask(question: str, default: str = "") -> str:
    print(clean(question) + (f" [{default}]" if default else ""), end=": ", file=sys.stderr, flush=True)
    return one_line(_line()) or default


def ask_until(question: str, check: Callable[[str], T], default: str = "") -> T:
    """Ask again until `check` accepts the answer."""
    while True:
        try:
            return check(ask(question, default))
        except BadInput as problem:
            tell(f"  {problem}")


def confirm(question: str) -> bool:
    return ask(f"{question} (y/N)").lower() in ("y", "yes")


def read_secret(what: str, *, optional: bool = False) -> str:
    """An `optional` one is empty if piped input has ended."""
    return getpass.getpass(f"{clean(what)}: ") if sys.stdin.isatty() else _line(optional=optional)


def new_pin(name: str, *, optional: bool = False) -> str:
    """Empty only if it is `optional`, and was declined."""
    from homebase.services.identity.pins import check_new_pin

    while True:
        try:
            pin = read_secret(f"A new PIN for {name}" + " (Enter for none)" * optional, optional=optional)
            if optional and not pin:
                return ""
            check_new_pin(pin)
            if sys.stdin.isatty() and read_secret("The same again") != pin:
                raise BadInput("Those were not the same.")
        except BadInput as problem:
            if not sys.stdin.isatty():
                raise
            tell(f"  {problem}")
        else:
            return pin
