"""The labelled pastes in `pastes.txt`, and how a finding is compared with its label."""

import re
from datetime import datetime
from pathlib import Path
from zoneinfo import ZoneInfo

NOW = datetime(2026, 3, 2, 10, tzinfo=ZoneInfo("America/Chicago"))


def pastes():
    """By name: the text, and the lines that say what is wanted from it."""
    file = Path(__file__).with_name("pastes.txt")
    parts = re.findall(
        r"(?ms)^=== (.+?)\n(.*?)^--- wanted\n(.*?)(?=^===|\Z)", file.read_text(encoding="utf-8")
    )
    return {name: (text, wanted.split("\n")[:-1] if wanted.strip() else []) for name, text, wanted in parts}


def mismatches(found, wanted):
    """What was wanted and not found, and what was found and not wanted."""
    extra, missing = list(found), []
    for line in filter(None, wanted):
        kind, when, *words = line.split()
        start, _, end = when.partition("/")
        fitting = (
            one
            for one in extra
            if one.is_deadline == (kind == "task")
            and one.start.isoformat().startswith(start)
            and (not end or (one.end and one.end.isoformat().startswith(end)))
            and all(word in one.title.lower() for word in words)
        )
        if one := next(fitting, None):
            extra.remove(one)
        else:
            missing.append(line)
    return missing, extra
