"""Rewrite the table of actions in docs/reference.md from their declarations.

Usage: python scripts/actions_table.py
"""

import re
from pathlib import Path

from homebase.catalogue import CATALOGUE
from homebase.declarations import Action

REFERENCE = Path(__file__).parents[1] / "docs" / "reference.md"
_HEADING = "| Action | Arguments | Starts at | Why |\n|---|---|---|---|\n"


def _row(action: Action) -> str:
    arguments = ", ".join(f"`{name}`" for name in action.args.model_fields)
    tier = action.tier + ", pinned" * action.pinned + ", by hand" * action.by_hand
    return f"| `{action.name}` | {arguments} | {tier} | {action.reason} |\n"


def with_current_table(page: str) -> str:
    before, after = page.split(_HEADING)
    return before + _HEADING + "".join(map(_row, CATALOGUE.values())) + re.sub(r"^(\|.*\n)*", "", after)


if __name__ == "__main__":
    REFERENCE.write_text(with_current_table(REFERENCE.read_text(encoding="utf-8")), encoding="utf-8")
