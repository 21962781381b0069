"""How quick Homebase is with ten years of history. Prints the table in `docs/measurements.md`.

python benchmarks/speed.py                               every line, in homes that are then removed
python benchmarks/speed.py commands --homes /tmp/homes   some lines, in homes that are kept for next time
"""

import argparse
import tempfile
from collections.abc import Iterable
from pathlib import Path

from ten_years.app import first_frame, sittings
from ten_years.build import built
from ten_years.commands import commands, first_index
from ten_years.crowded import many_approvals, many_rules
from ten_years.gate import ask, verdict
from ten_years.lines import HEADINGS, Bench, Measurement

MEASUREMENTS: dict[str, Measurement] = {
    "index": first_index,
    "commands": commands,
    "verdict": verdict,
    "ask": ask,
    "frame": first_frame,
    "app": sittings,
    "rules": many_rules,
    "waiting": many_approvals,
}


def _options() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("lines", nargs="*", help=f"any of: {', '.join(MEASUREMENTS)}")
    parser.add_argument("--homes", type=Path, help="where the homes are built, or were built before")
    parser.add_argument("--scale", type=float, default=1, help="of the larger home; 1 is ten years")
    parser.add_argument("--runs", type=int, default=7, help="of each whole process")
    parser.add_argument("--cpu", action="store_true", help="count processor time, on a busy machine")
    options = parser.parse_args()
    if unknown := [name for name in options.lines if name not in MEASUREMENTS]:
        parser.error(f"there is no line called {unknown[0]}; choose from {', '.join(MEASUREMENTS)}")
    return options


def _print_row(cells: Iterable[str]) -> None:
    print(f"| {' | '.join(cells)} |", flush=True)


def main() -> None:
    options = _options()
    with tempfile.TemporaryDirectory() as name:
        scratch = Path(name)
        homes = (options.homes or scratch / "homes").absolute()
        full, tenth = built(homes, options.scale), built(homes, options.scale / 10)
        bench = Bench(full, tenth, scratch, options.runs, options.cpu)
        _print_row(HEADINGS)
        _print_row("---" for _ in HEADINGS)
        for chosen in options.lines or MEASUREMENTS:
            for line in MEASUREMENTS[chosen](bench):
                _print_row(line.cells())


if __name__ == "__main__":
    main()
