"""Runs each command that it is sent in a process of its own, under a cap on memory and processor time.

A line in is a command's words, in JSON. A line out is its exit status and what it printed.
Homebase is loaded once and then forked, which costs a case almost nothing.
"""

import json
import os
import resource
import sys

from typer.testing import CliRunner

import homebase.agent.agent
import homebase.authority.rules
import homebase.evaluation.suites
import homebase.storage.calendar.imports  # noqa: F401
from homebase.cli import app

MEMORY, SECONDS = 1024 * 2**20, 10


def run_capped(words):
    if sys.platform == "linux":  # macOS does not let this one be lowered
        resource.setrlimit(resource.RLIMIT_AS, (MEMORY, MEMORY))
    resource.setrlimit(resource.RLIMIT_CPU, (SECONDS, SECONDS))
    result = CliRunner().invoke(app, words)
    crash = "" if isinstance(result.exception, SystemExit | None) else repr(result.exception)
    print(json.dumps([result.exit_code, result.output + crash]), flush=True)


if __name__ == "__main__":
    for line in sys.stdin:
        if not os.fork():
            run_capped(json.loads(line))
            os._exit(0)
        if status := os.waitstatus_to_exitcode(os.wait()[1]):
            print(json.dumps([status, "It was stopped at its cap."]), flush=True)
