"""The family's files, in a folder for each kind, year and month."""

import os
from datetime import datetime, timedelta
from pathlib import Path
from random import Random

_KINDS = ("photos",) * 6 + ("receipts", "receipts", "school", "notes")
_SUBJECTS = (
    "beach", "garden", "birthday", "tahoe", "recital", "vet", "groceries", "report-card", "camping",
    "insurance", "pancakes", "snow", "museum", "bike", "warranty", "permission-slip",
)  # fmt: skip


def write_files(folder: Path, number: int, now: datetime, past: timedelta, random: Random) -> None:
    for index in range(number):
        at, kind, subject = now - past * index / number, random.choice(_KINDS), random.choice(_SUBJECTS)
        path = folder / kind / f"{at:%Y/%m}" / f"{subject}-{index}.{'jpg' if kind == 'photos' else 'txt'}"
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text("" if kind == "photos" else f"{subject}, {at:%d %B %Y}\n")
        os.utime(path, (at.timestamp(), at.timestamp()))
