"""Naming a file in a form: typed, pasted, or dragged onto the terminal."""

import os
import shlex
from contextlib import suppress
from pathlib import Path
from urllib.parse import unquote, urlsplit

from platformdirs import user_downloads_path


def typed_path(words: str) -> Path:
    """Terminals write a dragged file's name quoted, with escaped spaces, or as a file: link."""
    with suppress(ValueError):  # a lone apostrophe is part of the name
        if len(parts := shlex.split(words, posix=os.name == "posix")) == 1:
            words = parts[0].strip('"') if words[0] in "'\"" or "\\" in words else words
    if words.startswith("file://"):
        words = unquote(urlsplit(words).path)
    return Path(os.path.expanduser(words)).absolute()  # noqa: PTH111 - Path's raises for ~nobody


def latest_download(*patterns: str) -> str:
    """The newest such file in Downloads, where an export has most likely just landed. Empty if none."""
    with suppress(OSError):
        found = [file for pattern in patterns for file in user_downloads_path().glob(pattern)]
        if found:
            return str(max(found, key=lambda file: file.stat().st_mtime))
    return ""
