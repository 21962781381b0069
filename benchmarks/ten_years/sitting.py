"""One sitting at the real app, with no terminal. It is a process of its own, so that its memory is its own.

python -m ten_years.sitting HOME ROUNDS [--cpu]      prints its timings as JSON
"""

import asyncio
import json
import resource
import sys
import time
from collections import defaultdict
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from random import Random

from textual import events
from textual.message import Message
from textual.widgets import Input
from textual.worker import Worker

from homebase.agent.replies.reply import Passage
from homebase.tui import HomebaseApp
from homebase.tui.dialogs.question import Question
from homebase.tui.main_screen import MainScreen
from homebase.tui.pages import PAGES
from homebase.tui.pages.audit import AuditPage
from homebase.tui.pages.conversation import ConversationPage
from ten_years.build import opened
from ten_years.everyday import requests

_SEARCHES = ("milk", "denied", "priya keys", "flu shot nora", "zeppelin", "qz")
_PERSON = "Dana"
_GLANCE_SECONDS, _GIVE_UP_SECONDS = 0.05, 90


class WatchedApp(HomebaseApp):
    drawn: Callable[[], None] | None = None

    def post_display_hook(self) -> None:
        if self.drawn:
            self.drawn()


class Sitting:
    def __init__(self, app: WatchedApp, clock: Callable[[], float]) -> None:
        self._app, self._clock = app, clock
        self.measured = defaultdict[str, list[float]](list)
        self._stirred = asyncio.Event()

    def hear(self, message: Message) -> None:
        """The app has handled a message. Looking only then costs less than looking all the time."""
        if isinstance(message, (events.Mount, Worker.StateChanged)):
            self._stirred.set()

    @property
    def _main_screen(self) -> MainScreen:
        assert self._app.main_screen
        return self._app.main_screen

    def _press(self, key: str) -> None:
        self._app.post_message(events.Key(key, key if len(key) == 1 else None))

    async def until(self, done: Callable[[], object]) -> None:
        """And until the screen has been drawn after that."""
        async with asyncio.timeout(_GIVE_UP_SECONDS):
            while not done():
                self._stirred.clear()
                with suppress(TimeoutError):
                    await asyncio.wait_for(self._stirred.wait(), _GLANCE_SECONDS)
            drawn = asyncio.Event()
            self._app.screen.call_after_refresh(drawn.set)
            await drawn.wait()

    async def _time(self, what: str, start: Callable[[], object], shown: Callable[[], object]) -> None:
        """From `start` to the end of the first frame of which `shown` is true."""
        ended = asyncio.get_running_loop().create_future()

        def look() -> None:
            now = self._clock()
            if not ended.done() and shown():
                ended.set_result(now)

        self._app.drawn, began = look, self._clock()
        start()
        self.measured[what].append(await asyncio.wait_for(ended, _GIVE_UP_SECONDS) - began)
        self._app.drawn = None

    async def at_rest(self) -> None:
        for _ in range(3):
            await self.until(lambda: self._app.main_screen and (not self._app.workers or self._asking()))

    async def pause(self) -> None:
        """As a person does now and then. The app loads and tidies up while nobody types."""
        self._app.warm_up.done = False
        await self.until(lambda: self._app.warm_up.done)
        await self.at_rest()

    def _asking(self) -> bool:
        return isinstance(self._app.screen, Question) and self._app.screen.is_mounted

    async def say(self, words: str, answer: str = "y") -> None:
        """Then answer whatever asks, and take it all back, so that the home stays as it was."""
        page = await self._main_screen.open(ConversationPage)
        page.prompt.put(words)
        await self.at_rest()
        log = page.query_one("#log")
        last = log.children[-1]

        def in_sight() -> bool:
            new = log.children[-1]
            return (
                new is not last
                and not new.has_class("request")
                and 0 < new.region.bottom <= log.region.bottom
            )

        await self._time("reply", lambda: self._press("enter"), lambda: in_sight() or self._asking())
        if isinstance(said := self._main_screen.state.transcript[-1], Passage) and said.tone == "stopped":
            raise SystemExit(f"“{words}” was not served: {said.text}")
        await self.at_rest()
        while self._asking():
            await asyncio.sleep(1.2 * Question.QUIET_SECONDS)  # one dialog may follow another
            keys = [choice.key for choice in getattr(self._app.screen, "choices", ())]
            self._press(answer if answer in keys else "escape")
            await asyncio.sleep(_GLANCE_SECONDS)
            await self.at_rest()
        while self._main_screen.check_action("undo", ()):
            self._main_screen.action_undo()
            await self.at_rest()

    async def open_audit(self) -> None:
        """As if for the first time."""
        old = self._main_screen
        old.action_sign_out(_PERSON)
        await self.until(lambda: self._app.main_screen not in (None, old))
        await self.at_rest()
        began = self._clock()
        page = await self._main_screen.open(AuditPage)
        await self.until(lambda: page.rows.rows)
        self.measured["open"].append(self._clock() - began)
        await self.at_rest()

    async def search(self, words: str) -> None:
        page = await self._main_screen.open(AuditPage)
        await self.at_rest()
        before, began = page.rows.rows, self._clock()
        page.query_one(Input).value = words
        await self.until(lambda: page.rows.rows is not before)
        self.measured["search"].append(self._clock() - began)

    async def visit_every_page(self) -> None:
        for page in PAGES:
            await self._main_screen.open(page)
            await self.at_rest()


def _peak_bytes() -> int:
    """On Linux `ru_maxrss` starts from the peak of the process that ran this one."""
    if sys.platform == "linux":
        return 1024 * int(Path("/proc/self/status").read_text().partition("VmHWM:")[2].split()[0])
    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss


async def _sit(path: Path, rounds: int, clock: Callable[[], float]) -> dict[str, list[float]]:
    app, random = WatchedApp(opened(path), _PERSON), Random(7)
    sitting = Sitting(app, clock)
    async with app.run_test(size=(120, 36), message_hook=sitting.hear):
        for number in range(1 + rounds):
            await sitting.pause()
            for words in requests(app.home.folder.files, random):
                await sitting.say(words)
            if number == 0:
                sitting.measured["first"] = sitting.measured.pop("reply")
        sitting.measured["bytes"].append(_peak_bytes())
        await sitting.pause()
        await sitting.visit_every_page()
        sitting.measured["bytes"].append(_peak_bytes())
        for _ in range(rounds):
            await sitting.open_audit()
            for words in _SEARCHES:
                await sitting.search(words)
    return sitting.measured


if __name__ == "__main__":
    timer = time.process_time if "--cpu" in sys.argv else time.perf_counter
    print(json.dumps(asyncio.run(_sit(Path(sys.argv[1]), int(sys.argv[2]), timer))))
