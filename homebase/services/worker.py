"""A background job of the app or the daemon, on its own thread so that it holds up no other.

APScheduler's pool does not run these: Python waits for a pool's threads at exit, so a server that never
answers would keep the process from ending.
"""

import sqlite3
import threading
from collections.abc import Callable

from homebase.common.errors import FORESEEN, explain
from homebase.services.routines.tick import logger


class Worker:
    def __init__(self, name: str, job: Callable[[], object]) -> None:
        self.name, self._job = name, job
        self._woken, self._stopping = threading.Event(), False
        self._trouble: str | None = None
        self._thread = threading.Thread(target=self._serve, name=f"homebase {name}", daemon=True)

    def start(self) -> None:
        self._thread.start()

    def wake(self) -> None:
        """Returns at once. However often it is woken while busy, it runs once more."""
        self._woken.set()

    def stop(self) -> None:
        self._stopping = True
        self._woken.set()

    def join(self, seconds: float) -> bool:
        """Whether the job ended within that time."""
        self._thread.join(seconds)
        return not self._thread.is_alive()

    def work(self) -> bool:
        """Do the job once, here. Trouble is logged when it starts and ends, not each time."""
        try:
            self._job()
        except Exception as error:
            foreseen = isinstance(error, (*FORESEEN, sqlite3.Error))
            trouble = explain(error) if foreseen else repr(error)
            if trouble != self._trouble:
                logger.warning("The %s job failed: %s", self.name, trouble, exc_info=not foreseen)
            self._trouble = trouble
            return False
        if self._trouble is not None:
            logger.info("The %s job works again.", self.name)
        self._trouble = None
        return True

    def _serve(self) -> None:
        while self._woken.wait():
            self._woken.clear()
            if self._stopping:
                return
            self.work()
