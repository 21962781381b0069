"""The daemon's life. APScheduler wakes each job's thread; what is due is for the home to work out."""

import logging
import signal
import threading
import time
from datetime import UTC, datetime, timedelta
from functools import partial

from apscheduler.executors.debug import DebugExecutor
from apscheduler.schedulers.background import BackgroundScheduler
from apscheduler.triggers.base import BaseTrigger

from homebase.home import Home
from homebase.routines.sweep import logger
from homebase.routines.worker import Worker

_TICK_SECONDS = 1
_SERVICE_SECONDS = 2
_HEARTBEAT_SECONDS = 30
_KEYRING_SECONDS = 600
_WATCH_SECONDS = 2
_GRACE_FOR_STEPS = 30  # a message that is cut off midway would be left uncertain
_GRACE_FOR_SERVICES = 3


class Every(BaseTrigger):  # type: ignore[misc]
    """Counts from now. After a week asleep, IntervalTrigger would first list every second that it missed."""

    def __init__(self, seconds: float) -> None:
        self.interval = timedelta(seconds=seconds)

    def get_next_fire_time(self, previous_fire_time: datetime | None, now: datetime) -> datetime:
        return now + self.interval if previous_fire_time else now


class Daemon:
    def __init__(self, home: Home) -> None:
        self._home = home
        self._routines = Worker("routines", partial(home.tick, quickly=True))
        self._services = [Worker(name, job) for name, job in home.services().items()]
        self._heartbeat = Worker("heartbeat", home.heartbeat)
        self._keyring = Worker("keyring", home.connections.drop_old_secrets)
        self._stopping = threading.Event()
        self.scheduler = BackgroundScheduler(
            timezone=UTC,
            executors={"default": DebugExecutor()},  # it only sets an event, so it needs no pool
            job_defaults={"misfire_grace_time": None},  # or a wake-up that is a second late is dropped
        )

    def once(self) -> bool:
        """Do what is due and return whether every job succeeded. Services go last, to carry what is new."""
        routines = Worker(self._routines.name, self._home.tick)  # with its slow steps: no tick follows
        results = [worker.work() for worker in (routines, *self._services, self._keyring, self._heartbeat)]
        return all(results)

    def serve(self) -> None:
        """Run until `stop` is called."""
        self._home.models.load_in_background()
        paces = {
            self._routines: _TICK_SECONDS,
            self._heartbeat: _HEARTBEAT_SECONDS,
            self._keyring: _KEYRING_SECONDS,
        }
        for worker, seconds in (paces | dict.fromkeys(self._services, _SERVICE_SECONDS)).items():
            worker.start()
            self.scheduler.add_job(worker.wake, Every(seconds), name=worker.name)
        self.scheduler.start()
        logger.info("Looking after %s.", self._home.folder.root)
        while not self._stopping.wait(_WATCH_SECONDS):
            self._follow_clock()
        self._wind_down()

    def stop(self) -> None:
        self._stopping.set()

    def _follow_clock(self) -> None:
        """When the system's clock is set back an hour, the scheduler would sleep through that hour."""
        now = datetime.now(UTC)
        for job in self.scheduler.get_jobs():
            if job.next_run_time - now > job.trigger.interval * 2:
                job.modify(next_run_time=now)

    def _wind_down(self) -> None:
        self.scheduler.shutdown()
        workers, began = [self._routines, self._heartbeat, self._keyring, *self._services], time.monotonic()
        for worker in workers:
            worker.stop()
        for worker in workers:
            runs_steps = worker.name in (
                "routines",
                "queue",
                "phones",
            )  # a tap runs the step that it approves
            grace = _GRACE_FOR_STEPS if runs_steps else _GRACE_FOR_SERVICES
            if not worker.join(max(began + grace - time.monotonic(), 0.1)):
                logger.warning(
                    "The %s job is still busy. It will be taken up at the next start.", worker.name
                )
        logger.info("Stopped.")


def log_to_stderr() -> None:
    handler = logging.StreamHandler()
    handler.setFormatter(logging.Formatter("%(asctime)s %(message)s", "%Y-%m-%d %H:%M:%S"))
    logger.addHandler(handler)
    logger.setLevel(logging.INFO)
    logger.propagate = False


def stop_on_signals(daemon: Daemon) -> None:
    for number in (signal.SIGTERM, signal.SIGINT):
        # From another thread: the handler may interrupt the main one while it holds the event's lock.
        signal.signal(number, lambda *_: threading.Thread(target=daemon.stop).start())
