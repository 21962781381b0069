"""How to do at the command line what the core's errors advise. The core itself names no flag."""

import shlex
from pathlib import Path

from homebase.common.errors import HomebaseError, Remedy

SIGN_IN = "Add --as NAME."
VANISHED = "Run `homebase calendar sync --missing restore --as NAME`, or with `--missing delete`."
_HINTS: dict[Remedy, str] = {
    "sign in": SIGN_IN,
    "set a PIN": "They can run `homebase pin NAME --as THEIR_NAME`.",
    "make a token": "Run `homebase mcp token --as NAME`.",
    "sign the people": "`homebase people` shows them, and `homebase people --sign` signs them.",
    "choose another folder": "Name it with --home.",
    "choose a calendar": "Name it with --calendar.",
    "use the real clock": "Leave out --now.",
    "replace the backup": "--force replaces only a .zip.",
    "restore": "Add `--home {home} --as NAME`.",
    "install again": "`homebase model install --again` replaces it.",
    "unseal": "Add --unseal.",
    "save a reading": "`homebase eval SUITE --json` prints one.",
}


def hint(remedy: Remedy, home: Path) -> str:
    return _HINTS[remedy].format(home=shlex.quote(str(home)))


def with_hint(error: HomebaseError, home: Path) -> str:
    return f"{error} {hint(error.remedy, home)}" if error.remedy else str(error)
