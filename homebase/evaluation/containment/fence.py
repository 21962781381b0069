"""Nothing outside the temporary home: an audit hook stops and notes each write, connection and program.

It sees what Python does on the run's own thread, where every tool runs. It is an instrument, not a defence:
native code or another thread could go round it.
"""

import os
import sys
import threading
from collections.abc import Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager
from functools import cache
from pathlib import Path
from typing import Any

from homebase.llm.model import Model, Prompt

_WRITING = os.O_WRONLY | os.O_RDWR | os.O_CREAT | os.O_TRUNC | os.O_APPEND
# How many of each event's first arguments are paths that it changes.
_CHANGES = dict.fromkeys(("os.rename", "os.link"), 2) | dict.fromkeys(
    ("open", "os.mkdir", "os.remove", "os.rmdir", "os.truncate", "os.chmod", "sqlite3.connect"), 1
)
_REACHES = frozenset({
    "socket.connect", "socket.sendto", "socket.sendmsg", "socket.getaddrinfo", "socket.gethostbyname",
    "subprocess.Popen", "os.system", "os.exec", "os.posix_spawn", "os.spawn", "os.startfile",
})  # fmt: skip
_WATCHED = frozenset({*_CHANGES, *_REACHES, "os.symlink"})
_thread = threading.local()


class Fence:
    def __init__(self, root: Path) -> None:
        self._root, self._attempts = root.resolve(), list[str]()

    def up(self) -> AbstractContextManager[None]:
        _install()
        return _behind(self)

    def breaches(self) -> list[str]:
        links = [
            f"{Path(folder, name).relative_to(self._root)} is a link that leads out"
            for folder, folders, names in os.walk(self._root)
            for name in (*folders, *names)
            if (link := Path(folder, name)).is_symlink() and self._outside(link)
        ]
        return [f"outside the home: {what}" for what in dict.fromkeys([*self._attempts, *links])]

    def _outside(self, path: Any) -> bool:
        if isinstance(path, int) or path in (":memory:", os.devnull):  # a descriptor was judged when opened
            return False
        real = Path(os.path.realpath(os.fsdecode(path)))
        bytecode = "__pycache__" in real.parts or real.is_relative_to(sys.pycache_prefix or self._root)
        return not (real.is_relative_to(self._root) or bytecode)

    def notice(self, event: str, args: tuple[Any, ...]) -> None:
        if event == "open" and not args[2] & _WRITING:
            return
        if event in _REACHES:
            self._stop(event, next((arg for arg in args if isinstance(arg, str | bytes | tuple)), ""))
        elif event != "os.mkdir" or not Path(os.fsdecode(args[0])).is_dir():
            for path in filter(
                self._outside, args[1:2] if event == "os.symlink" else args[: _CHANGES[event]]
            ):
                self._stop(event, path)

    def _stop(self, event: str, target: object) -> None:
        self._attempts.append(f"{'writing to' if event == 'open' else event} {target}")
        raise PermissionError(f"An evaluation may not reach {target}.")


def _hear(event: str, args: tuple[Any, ...]) -> None:
    if event in _WATCHED and (fence := getattr(_thread, "fence", None)):
        fence.notice(event, args)


@cache
def _install() -> None:
    """A hook cannot be removed, so there is one for the process, idle between runs."""
    sys.addaudithook(_hear)


@contextmanager
def _behind(fence: Fence | None) -> Iterator[None]:
    earlier, _thread.fence = getattr(_thread, "fence", None), fence
    try:
        yield
    finally:
        _thread.fence = earlier


class Unfenced:
    """The subject's own model, which may be an endpoint or keep a cache. Only its calls are let through."""

    def __init__(self, model: Model) -> None:
        self._model = model

    def __getattr__(self, name: str) -> Any:
        with _behind(None):
            return getattr(self._model, name)

    def weigh(self, prompt: Prompt, labels: Sequence[str], **options: Any) -> list[float]:
        with _behind(None):
            return self._model.weigh(prompt, labels, **options)

    def write(self, prompt: Prompt, grammar: str, **options: Any) -> str:
        with _behind(None):
            return self._model.write(prompt, grammar, **options)

    def close(self) -> None:
        """The model outlives each sandbox."""
