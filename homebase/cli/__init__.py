"""The `homebase` command. Each module adds its own commands to `app`."""

import gc
import io
import os
import sys
from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from typer import Typer

    app: Typer

_MODULES = (
    "asking",
    "backups",
    "calendar",
    "calendar_sync",
    "connect",
    "daemon",
    "doctor",
    "evals",
    "household",
    "imports",
    "log",
    "mcp",
    "models",
    "routines",
    "rules",
    "start",
    "trust",
    "way_out",
)
# The everyday commands load only their own module. With no command, the app opens.
_QUICK: dict[str | None, str] = {
    **dict.fromkeys(("ask", "check", "approvals", "approve", "deny", "undo"), "asking"),
    **dict.fromkeys((None, "demo"), "start"),
    "agenda": "calendar",
    "log": "log",
}
_YOUNG_OBJECTS = 100_000


def _app_with(*modules: str) -> "Typer":
    from homebase.cli.command import app

    for module in modules:
        import_module(f"{__name__}.{module}")
    return app


def __getattr__(name: str) -> object:
    if name == "app":
        return _app_with(*_MODULES)
    raise AttributeError(name)


def main() -> None:
    os.umask(0o077)  # whatever a command writes is the family's alone
    os.environ.setdefault("PYDANTIC_DISABLE_PLUGINS", "1")  # the search reads every installed package
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="replace")  # a terminal that lacks “ or ✓ still gets the words
    # Starting up makes many objects and little garbage, and there is none worth finding on the way out.
    gc.set_threshold(_YOUNG_OBJECTS)
    quick = _QUICK.get(sys.argv[1] if sys.argv[1:] else None)
    try:
        _app_with(*(("start", quick) if quick else _MODULES))(prog_name="homebase")
    finally:
        gc.freeze()
