"""Service files that start the daemon at login and again if it fails."""

import plistlib
from pathlib import Path

from homebase.common.errors import BadInput
from homebase.common.text import one_line

LABEL = "org.homebase.daemon"


def _arguments(home: Path) -> list[str]:
    return ["-m", "homebase", "daemon", "--home", str(home)]


def _quoted(word: str) -> str:
    """One word of a systemd command line, where % starts a specifier even inside quotes."""
    for plain, escaped in (("\\", "\\\\"), ('"', '\\"'), ("%", "%%")):
        word = word.replace(plain, escaped)
    return f'"{word}"'


def _checked(*paths: Path) -> None:
    for path in paths:
        if not str(path).isprintable():
            raise BadInput(f"A service file cannot name {one_line(str(path))!r}. Rename that folder first.")


def systemd_unit(python: Path, home: Path) -> str:
    _checked(python, home)
    # systemd expands variables in the arguments, but not in the program's own path.
    words = [_quoted(str(python)), *(_quoted(word).replace("$", "$$") for word in _arguments(home))]
    return f"""\
# Save as ~/.config/systemd/user/homebase.service, then run:
#   systemctl --user enable --now homebase
#   loginctl enable-linger    (to keep it running while you are logged out)
# After a reboot the keyring stays locked until you log in, and mail, phones and sync wait for it.
# To do without it, add an EnvironmentFile= of your own that holds their HOMEBASE_..._SECRET variables.
[Unit]
Description=Homebase routines and reminders

[Service]
ExecStart={" ".join(words)}
Restart=on-failure
RestartSec=30

[Install]
WantedBy=default.target
"""


def launchd_plist(python: Path, home: Path) -> str:
    _checked(python, home)
    agent = {
        "Label": LABEL,
        "ProgramArguments": [str(python), *_arguments(home)],
        "RunAtLoad": True,
        "KeepAlive": {"SuccessfulExit": False},
        "ThrottleInterval": 30,
        "ExitTimeOut": 40,
        "StandardErrorPath": str(home / "daemon.log"),
    }
    return plistlib.dumps(agent, sort_keys=False).decode()
