"""Running without the app."""

import signal
import sys
from pathlib import Path
from typing import Annotated, Literal

import typer

from homebase.cli.command import SERVICES, Invocation, app, command
from homebase.common.errors import HomebaseError

Manager = Literal["systemd", "launchd"]


@command(app, "daemon", SERVICES)
def daemon(
    run: Invocation,
    once: Annotated[bool, typer.Option("--once", help="Do what is due now, then exit.")] = False,
    manager: Annotated[
        Manager | None, typer.Option("--print", help="Print a service file that keeps it running.")
    ] = None,
) -> None:
    """Run routines, reminders and the stock check without the app, until stopped."""
    if not (once or manager):  # starting takes a moment, and a stop within it is as clean as any
        for number in (signal.SIGTERM, signal.SIGINT):
            signal.signal(number, lambda *_: sys.exit(0))
    home = run.open(advance=False, running=True)
    if manager:
        from homebase.daemon.service_files import launchd_plist, systemd_unit

        write = systemd_unit if manager == "systemd" else launchd_plist
        text = write(Path(sys.executable), home.folder.root)
        return run.emit({"text": text}) if run.json else print(text, end="")

    from homebase.daemon.serve import Daemon, log_to_stderr, stop_on_signals

    log_to_stderr()
    worker = Daemon(home)
    if not once:
        stop_on_signals(worker)
        worker.serve()
    elif not worker.once():
        raise HomebaseError("Not everything that was due could be done. The lines above say why.")
    return run.emit({"ok": True})
