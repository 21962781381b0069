"""The `homebase` command. Each module adds its own commands to `app`."""

import io
import os
import sys

from homebase.cli import (  # noqa: F401
    asking,
    backups,
    calendar,
    calendar_sync,
    connect,
    daemon,
    doctor,
    evals,
    household,
    log,
    mcp,
    models,
    routines,
    rules,
    start,
    trust,
    way_out,
)
from homebase.cli.command import app


def main() -> None:
    os.umask(0o077)  # whatever a command writes is the family's alone
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="replace")  # a terminal that lacks “ or ✓ still gets the words
    app(prog_name="homebase")
