"""How quick each of a family's jobs is, through each interface. Prints a table of `docs/measurements.md`.

python benchmarks/jobs.py [--homes DIR]      the homes are those of speed.py
"""

import argparse
import asyncio
import json
import subprocess
import tempfile
import time
from collections.abc import AsyncIterator, Awaitable, Callable, Iterable
from contextlib import AbstractAsyncContextManager, asynccontextmanager
from pathlib import Path
from statistics import median
from typing import Any

from mcp import Client, StdioServerParameters
from ten_years.build import built, opened
from ten_years.commands import homebase_command
from ten_years.jobs import JOBS, Job, asker
from ten_years.lines import SCALING_GOAL
from ten_years.sitting import Sitting, WatchedApp

Timer = Callable[[Job], Awaitable[float]]  # does the job once, and gives its seconds
Interface = Callable[[Path, str], AbstractAsyncContextManager[Timer]]


def _take_back(job: Job, steps: Iterable[dict[str, Any]], path: Path) -> None:
    """So that the home stays as it was. A job that was not served has no time worth reporting."""
    home, served = opened(path), False
    for step in steps:
        served |= step["action"] == job.action and step["outcome"] in ("done", "waiting")
        if step["outcome"] == "waiting":
            home.deny(step["id"], step["approvers"][0])
        elif home.session(asker(job)).step(step["id"]).can_undo:
            home.undo(step["id"], asker(job))
    if not served:
        raise SystemExit(f"“{job.what}” was not served: {steps}")


@asynccontextmanager
async def _app(path: Path, person: str) -> AsyncIterator[Timer]:
    app = WatchedApp(opened(path), person)
    sitting = Sitting(app, time.perf_counter)

    async def timer(job: Job) -> float:
        await sitting.say(job.words, answer="n")
        for step in app.home.approvals():
            app.home.deny(step.id, step.approvers[0])
        return sitting.measured["reply"][-1]

    async with app.run_test(size=(120, 36), message_hook=sitting.hear):
        await sitting.pause()
        yield timer


@asynccontextmanager
async def _python(path: Path, person: str) -> AsyncIterator[Timer]:
    home = opened(path)

    async def timer(job: Job) -> float:
        began = time.perf_counter()
        reply = home.ask(job.words, person)
        seconds = time.perf_counter() - began
        _take_back(job, reply.as_json()["steps"], path)
        return seconds

    yield timer


@asynccontextmanager
async def _mcp(path: Path, person: str) -> AsyncIterator[Timer]:
    program, *arguments = map(str, homebase_command(path, "mcp", "--as", person))

    async def timer(job: Job) -> float:
        began = time.perf_counter()
        result = await client.call_tool(job.tool or job.action.replace(".", "_"), job.args)
        seconds = time.perf_counter() - began
        answer = result.structured_content or {"steps": []}
        _take_back(job, answer.get("steps", [answer]), path)
        return seconds

    async with Client(StdioServerParameters(command=program, args=arguments)) as client:
        yield timer


@asynccontextmanager
async def _command(path: Path, person: str) -> AsyncIterator[Timer]:
    async def timer(job: Job) -> float:
        command = homebase_command(path, "ask", job.words, "--as", person, "--json")
        began = time.perf_counter()
        printed = subprocess.run(command, stdin=subprocess.DEVNULL, stdout=subprocess.PIPE).stdout
        seconds = time.perf_counter() - began
        _take_back(job, json.loads(printed)["steps"], path)
        return seconds

    yield timer


INTERFACES: dict[str, Interface] = {"App": _app, "Python": _python, "MCP": _mcp, "Command": _command}


async def _medians(interface: Interface, path: Path, runs: int) -> dict[str, float]:
    """Each job's time in milliseconds, after one round that warms the caches."""
    found = {}
    for person in dict.fromkeys(map(asker, JOBS)):
        theirs = [job for job in JOBS if asker(job) == person]
        async with interface(path, person) as timer:
            rounds = [[await timer(job) for job in theirs] for _ in range(1 + runs)]
        for job, times in zip(theirs, zip(*rounds[1:], strict=True), strict=True):
            found[job.what] = 1000 * median(times)
    return found


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--homes", type=Path, help="where the homes are built, or were built before")
    parser.add_argument("--runs", type=int, default=3, help="of each job")
    parser.add_argument("--through", nargs="+", choices=INTERFACES, default=list(INTERFACES))
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        paths = [built((options.homes or Path(scratch)).absolute(), scale) for scale in (1, 0.1)]
        times = {
            name: [asyncio.run(_medians(INTERFACES[name], path, options.runs)) for path in paths]
            for name in options.through
        }
    print(f"| Job | {' | '.join(times)} | Met |\n|{'---|' * (len(times) + 2)}")
    for job in JOBS:
        pairs = {name: (full[job.what], tenth[job.what]) for name, (full, tenth) in times.items()}
        met = all(
            full <= SCALING_GOAL * tenth and (name != "App" or full <= job.goal_ms)
            for name, (full, tenth) in pairs.items()
        )
        cells = " | ".join(f"{full:.0f} ({full / tenth:.1f}×)" for full, tenth in pairs.values())
        print(f"| {job.what} | {cells} | {'yes' if met else 'no'} |")


if __name__ == "__main__":
    main()
