"""What the gate asks about a change to the files: if they are keepsakes, and if they are still there."""

from collections.abc import Iterator
from datetime import datetime

from homebase.actions.toolkit.checks import Checks, Records
from homebase.actions.toolkit.tool import Call
from homebase.authority.facts import Facts
from homebase.authority.steps import Concern, Step
from homebase.common.matching import score


class FileChecks(Checks):
    def concerns(self, step: Step, facts: Facts, call: Call) -> Iterator[Concern]:
        for memory in call.store.memories.every():
            kept = [
                path
                for path in facts.paths
                if memory.kind == "keepsake" and score(memory.value, path) >= 0.75
            ]
            if kept:
                who = "you" if memory.person in (call.person, None) else memory.person
                others = f" and {len(kept) - 1} more" if len(kept) > 1 else ""
                yield Concern(
                    kind="keepsake", fact=f"{who} wanted to keep {memory.value} ({kept[0]}{others})"
                )

    def gone(self, step: Step, records: Records, now: datetime) -> str | None:
        paths = step.args.get("paths")
        is_gone = paths and not any((records.folder.files / path).exists() for path in paths)
        return "It is no longer there." if is_gone else None
