"""Whole commands, and the first index, beside khal on the same folder."""

import compileall
import shutil
import sys
from collections.abc import Iterator
from functools import cache
from pathlib import Path

import homebase
from ten_years.build import NOW
from ten_years.lines import Bench, Line

_PROGRAMS = Path(sys.executable).parent
_KHAL_CONFIG = """\
[calendars]
[[home]]
path = {calendar}
[sqlite]
path = {cache}
[locale]
local_timezone = {zone}
default_timezone = {zone}
timeformat = %H:%M
dateformat = %Y-%m-%d
longdateformat = %Y-%m-%d
datetimeformat = %Y-%m-%d %H:%M
longdatetimeformat = %Y-%m-%d %H:%M
"""


@cache
def _compile() -> None:
    """pip did this for khal, and does for an installed Homebase. A checkout may have no bytecode."""
    compileall.compile_dir(Path(homebase.__file__).parent, quiet=1)


def homebase_command(home: Path, *words: str) -> list[str | Path]:
    _compile()
    return [_PROGRAMS / "homebase", *words, "--home", home, "--now", NOW.isoformat()]


def _khal_list(bench: Bench) -> list[str | Path]:
    config = bench.scratch / "khal.conf"
    config.write_text(
        _KHAL_CONFIG.format(calendar=bench.full / "calendar", cache=_khal_cache(bench), zone=NOW.tzinfo)
    )
    return [_PROGRAMS / "khal", "-c", config, "list", str(NOW.date()), "7d"]


def _khal_cache(bench: Bench) -> Path:
    return bench.full.with_name(f"{bench.full.name}.khal.db")


def first_index(bench: Bench) -> Iterator[Line]:
    """A week's agenda with no cache, once each."""
    bench.seconds(homebase_command(bench.full, "approvals"))  # compiles the rules, which khal has no need to
    _khal_cache(bench).unlink(missing_ok=True)
    shutil.rmtree(bench.full / ".cache", ignore_errors=True)
    ours = bench.seconds(homebase_command(bench.full, "agenda"))
    khal = bench.seconds(_khal_list(bench))
    yield Line("First index of the calendar", "s", ours, limit=1, baseline=("khal", khal))


def commands(bench: Bench) -> Iterator[Line]:
    asked = {  # each line, with its goal
        ("`homebase agenda`, a week", 0.6): ("agenda",),
        ('`homebase ask "what\'s on tomorrow"`', 0.5): ("ask", "what's on tomorrow", "--as", "Dana"),
    }
    ours = [homebase_command(home, *words) for words in asked.values() for home in (bench.full, bench.tenth)]
    khal, *times = bench.medians(_khal_list(bench), *ours)
    for (what, goal), full, tenth in zip(asked, times[::2], times[1::2], strict=True):
        yield Line(what, "s", full, tenth, limit=goal, baseline=("`khal list`", khal))
