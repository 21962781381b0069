"""Finding a suite, and reading it into items."""

import hashlib
import shutil
import weakref
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from tempfile import mkdtemp
from typing import Any

from homebase.common.errors import BadInput
from homebase.common.json_lines import read_rows
from homebase.evaluation.agency import AgencyItem
from homebase.evaluation.authority import AuthorityItem
from homebase.evaluation.corrections import has_scenarios
from homebase.evaluation.corrections_replay import CorrectionItem, copy_family
from homebase.evaluation.epistate import EpistateItem
from homebase.evaluation.held_back import HeldBackItem
from homebase.evaluation.items import Item
from homebase.evaluation.letter_case import CaseFolder
from homebase.evaluation.names import HOLDOUTS, MINE, SUITES, is_own_suite, own_suite
from homebase.evaluation.requests import RequestItem
from homebase.household.folder import HomeFolder, shipped

# Each kind of row, and the fields that tell it. A row is of the kind that it has the largest share of,
# and the first of those that tie.
_KINDS: dict[type[Item], set[str]] = {
    AgencyItem: {"oracle", "reference"},
    EpistateItem: {"options", "answer", "state"},
    HeldBackItem: {"as", "text", "held"},
    RequestItem: {"as", "text"},
    AuthorityItem: {"rules", "situation"},
}


@dataclass(frozen=True)
class Suite:
    name: str  # as it would be typed: a listed name, or a path
    items: list[Item]
    family: Path  # the household that its rows speak of

    @property
    def kind(self) -> type[Item]:
        return type(self.items[0])

    @cached_property
    def fingerprints(self) -> list[str]:
        """A hash of what each row means, so that saving the file another way changes nothing."""
        return [hashlib.sha256(item.model_dump_json().encode()).hexdigest() for item in self.items]

    @property
    def fingerprint(self) -> str:
        return hashlib.sha256("".join(self.fingerprints).encode()).hexdigest()

    @cached_property
    def sealed(self) -> list[str]:
        """The holdouts that it has rows of, whatever the file is called."""
        if self.name in SUITES or self.kind is not AuthorityItem:
            return [name for name in HOLDOUTS if name == self.name]
        return [name for name in HOLDOUTS if set(self.fingerprints) & set(listed_suite(name).fingerprints)]


def open_suite(name: str, home: HomeFolder, *, unseal: bool = False) -> Suite:
    """The suite of that name or path. One that holds any of a holdout opens only with `unseal`."""
    suite = _find(name, home)
    if suite.sealed and not unseal:
        raise BadInput(
            f"{suite.sealed[0]} is sealed: it is worth something only while nothing is tuned on it. "
            "It can be opened for a final reading, and each opening is recorded.",
            remedy="unseal",
        )
    return suite


def _find(name: str, home: HomeFolder) -> Suite:
    if is_own_suite(name, home):
        return _own(home)
    if name in SUITES:
        return listed_suite(name)
    path = Path(name)
    if not path.is_file():
        raise BadInput(f"There is no suite or file {name!r}. The suites are: {', '.join(SUITES)}.")
    beside = HomeFolder(path.parent).household_file.is_file()
    return _read(name, path, path.parent if beside else shipped("evals") / "family")


def listed_suite(name: str) -> Suite:
    return _read(name, shipped("evals") / f"{name}.jsonl", shipped("evals") / "family")


def _own(home: HomeFolder) -> Suite:
    """The family's own suite, with a copy of the home as it is set up now that lasts as long as the suite."""
    if not has_scenarios(home):
        raise BadInput(
            "You have not corrected Homebase yet. On the Audit screen, mark a step "
            "“it should have asked” or “it needn’t have asked”."
        )
    items = _read(MINE, own_suite(home), home.root, CorrectionItem.model_validate).items
    suite = Suite(MINE, items, Path(mkdtemp(prefix="homebase-mine-")))
    weakref.finalize(suite, shutil.rmtree, suite.family, ignore_errors=True)
    copy_family(home, suite.family)
    # A run that was stopped holds verdicts under the rules of its own day, so it is not picked up.
    for journal in own_suite(home).parent.glob("readings/unfinished-*.jsonl"):
        journal.unlink(missing_ok=True)
    return suite


def _read(
    name: str, path: Path, family: Path, parse: Callable[[dict[str, Any]], Item] | None = None
) -> Suite:
    spelt = CaseFolder()
    rows, lines = read_rows(path, lambda row: (parse or _item)(spelt(row))), dict[str, int]()
    first, *_ = rows
    for number, item in rows.items():
        if type(item) is not type(rows[first]):
            raise BadInput(f"{path.name}, line {number}: it is another kind of row than line {first}.")
        if lines.setdefault(item.id, number) != number:
            raise BadInput(f"{path.name}, line {number}: the id {item.id!r} is on line {lines[item.id]} too.")
    return Suite(name, list(rows.values()), family.absolute())


def _item(row: dict[str, Any]) -> Item:
    kind = max(_KINDS, key=lambda kind: len(_KINDS[kind] & row.keys()) / len(_KINDS[kind]))
    if _KINDS[kind] & row.keys():
        return kind.model_validate(row)
    raise ValueError("it needs rules, situation, action and expect; or task, state, options and answer.")
