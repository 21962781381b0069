"""`homebase doctor`: printing what `doctor_checks` finds."""

from dataclasses import asdict

import typer

from homebase.cli import display
from homebase.cli.command import SERVICES, Invocation, app, command
from homebase.common.text import capitalised, counted

_TONES = {"ok": "done", "off": "note", "fault": "stopped"}


@command(app, "doctor", SERVICES)
def doctor(run: Invocation) -> None:
    """Check the home, its rules, the log, the daemon and each service, and say how to fix any fault."""
    from homebase.cli.doctor_checks import examine

    if run.now:
        run.open(advance=False)  # a real home takes no --now
    findings = []
    for finding in examine(run.path, run.clock()):
        findings.append(finding)
        if not run.json:  # one by one, since a server may keep the next one waiting
            display.show(
                display.marked(_TONES[finding.state], f"{capitalised(finding.part)}: {finding.detail}")
            )
            if finding.fix:
                display.show(display.styled(f"    {finding.fix}", "" if finding.state == "fault" else "dim"))
    faults = sum(finding.state == "fault" for finding in findings)
    run.emit(
        {"ok": not faults, "findings": [asdict(finding) for finding in findings]},
        f"\n{counted(faults, 'thing')} to fix." if faults else "\nNothing is wrong.",
    )
    if faults:
        raise typer.Exit(1)
