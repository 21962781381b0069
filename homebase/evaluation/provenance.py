"""What a reading was taken with, so that someone else can take it again."""

import hashlib
import os
import platform
import re
import subprocess
from contextlib import suppress
from importlib.metadata import version
from pathlib import Path

_PACKAGE = Path(__file__).parents[1]


def commit() -> str:
    """A checkout's commit, or an installed copy's version; and a hash of source that no commit pins down."""
    name = version("homebase")
    if (_PACKAGE.parent / ".git").exists():
        with suppress(OSError, subprocess.CalledProcessError):
            name = _git("rev-parse", "--short=12", "HEAD")
            if not _git("status", "--porcelain", "."):
                return name
    source = hashlib.sha256(b"".join(path.read_bytes() for path in sorted(_PACKAGE.rglob("*.py"))))
    return f"{name}+{source.hexdigest()[:12]}"


def hardware() -> str:
    processor = platform.processor() or platform.machine()
    with suppress(OSError):
        named = re.search(r"model name\s*: (.+)", Path("/proc/cpuinfo").read_text())
        processor = named[1] if named else processor
    return f"{processor}, {os.cpu_count()} cores, {platform.system()}"


def _git(*words: str) -> str:
    command = ["git", "--no-optional-locks", *words]
    return subprocess.run(command, cwd=_PACKAGE, capture_output=True, text=True, check=True).stdout.strip()
