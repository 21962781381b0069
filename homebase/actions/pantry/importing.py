"""Importing the pantry from a spreadsheet."""

import hashlib
from pathlib import Path
from typing import Any

from homebase.actions.pantry import SET_COUNT
from homebase.actions.toolkit.tool import ActingTool, Call
from homebase.authority.steps import Preview, Result, Reversal
from homebase.common.errors import HomebaseError
from homebase.common.matching import item_key
from homebase.connectors.imports.report import read_source
from homebase.declarations import ImportFile
from homebase.household.yaml_edit import revise


def _digest(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()


def _counts(call: Call) -> dict[str, float | None]:
    return {item_key(item.name): item.count for item in call.store.pantry.items(call.household)}


class ImportPantry(ActingTool[ImportFile]):
    def preview(self, args: ImportFile, call: Call) -> Preview:
        path = Path(args.file)
        return Preview(
            summary=f"import {path.name} into the pantry",
            details=(("File", args.file),),
            state=_digest(read_source(path)),
        )

    def run(self, args: ImportFile, call: Call) -> Result:
        from homebase.connectors.imports.pantry import plan_pantry  # every command loads the tools

        path, pantry, before = Path(args.file), call.store.pantry, _counts(call)
        plan = plan_pantry(
            read_source(path),
            path.name,
            call.household,
            pantry.items(call.household),
            lambda item: call.may(SET_COUNT, item=item),
        )
        memo: dict[str, Any] = {"counts": {}}
        for name, count in plan.counts.items():
            pantry.set(name, count, call.now)
            memo["counts"][name] = [before.get(item_key(name)), count]
        if plan.revision:
            memo["text"] = call.folder.household_text()
            call.folder.edit_household(lambda text: revise(text, plan.revision))
            memo["digest"] = _digest(call.folder.household_text().encode())
        return Result(
            text=plan.report.headline(),
            lines=plan.report.lines,
            data=plan.report.as_json(),
            reversal=Reversal(action="pantry.import", args={}, memo=memo)
            if plan.counts or plan.revision
            else None,
        )

    def undo(self, memo: dict[str, Any], call: Call) -> None:
        if "text" in memo and _digest(call.folder.household_text().encode()) != memo["digest"]:
            raise HomebaseError("household.yaml has changed since that import, so I left it alone.")
        now = _counts(call)
        for name, (old, new) in memo["counts"].items():
            if now.get(item_key(name)) != new:
                raise HomebaseError(f"The count of {name} has changed since, so I left the import alone.")
            call.store.pantry.revert(name, old)
        if "text" in memo:
            call.folder.edit_household(lambda _: memo["text"])
