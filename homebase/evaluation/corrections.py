"""The family's own suite: steps that an adult marked “it should have asked” or “it needn't have asked”.

A mark is a scenario to measure and train on. It changes no rule and no tier.
"""

import json
import os
from collections.abc import Iterable, Iterator
from contextlib import closing, contextmanager, suppress
from io import StringIO
from typing import Any, Literal

from pydantic import ValidationError

from homebase.agent.judge import Case
from homebase.authority.steps import Judgment, Step
from homebase.catalogue import CATALOGUE
from homebase.common.disk.encodings import decode, encoded_like
from homebase.common.disk.reading import read_saved
from homebase.common.disk.writing import write_atomically
from homebase.common.errors import BadInput, HomebaseError
from homebase.common.json_lines import object_in, read_rows
from homebase.common.limits import LARGEST_SUITE
from homebase.common.text import capitalised
from homebase.evaluation.corrections_replay import RECALLED, CorrectionItem
from homebase.evaluation.letter_case import lower_cased
from homebase.evaluation.names import own_suite
from homebase.gate.context import HomeContext
from homebase.household.folder import HomeFolder
from homebase.session import Session

Mark = Literal["ASK", "ACT"]
SAYINGS: dict[Mark, str] = {"ASK": "it should have asked", "ACT": "it needn’t have asked"}
_PREFIX = "step-"  # of a marked row's id; the step's own follows
_WENT_AHEAD = ("scheduled", "running", "done", "undone", "failed", "uncertain")
_NEVER_PUT = ("planned", "incomplete", "held", "skipped")


def mark_for(step: Step) -> Mark | None:
    """The mark that an adult may put on this step: ASK if it went ahead, ACT if it asked, or neither."""
    action = CATALOGUE.get(step.action)
    if action is None or action.pinned or action.by_hand or step.origin == "hand":
        return None
    if step.secret:  # a scenario quotes its step to every adult
        return None
    if step.verdict == "do" and step.outcome in _WENT_AHEAD:
        return "ASK"
    asked = step.verdict == "ask" and (step.outcome not in _NEVER_PUT or step.replaced_by)
    # After "check with my wife first", asking was the request and not Homebase's choice.
    return "ACT" if asked and not step.named else None


def marks(folder: HomeFolder) -> dict[str, Mark]:
    """How each marked step is marked, by its id. Lines that cannot be read are passed over."""
    found: dict[str, Mark] = {}
    for row in map(_object_in, _lines(folder)):
        if str(row.get("id")).startswith(_PREFIX) and row.get("expect") in ("ASK", "ACT"):
            found[row["id"].removeprefix(_PREFIX)] = row["expect"]
    return found


def marks_on(session: Session, steps: Iterable[str]) -> tuple[dict[str, Mark], dict[str, Mark]]:
    """The marks that are made, and those that these steps could be given. A child is shown none.

    The log must stay readable whatever has become of the suite's file or of a step.
    """
    made, offered = dict[str, Mark](), dict[str, Mark]()
    if session.is_adult:
        with suppress(HomebaseError):
            made = marks(session.folder)
        for step in steps:
            with suppress(HomebaseError, ValidationError):
                if (fitting := mark_for(session.step(step))) and fitting != made.get(step):
                    offered[step] = fitting
    return made, offered


def mark(session: Session, step_id: str, expect: Mark) -> None:
    """Make the step a scenario, in place of any that it was before."""
    step = session.step(step_id)
    case = session.case_of(step)  # in a demo home this may write, so it cannot wait for the transaction
    with _deciding(session) as (context, adult):
        if mark_for(step) != expect:
            raise BadInput(
                f"Step {step.id} cannot be marked “{SAYINGS[expect]}”. "
                f"That is for a step where Homebase chose {'to go ahead' if expect == 'ASK' else 'to ask'}."
            )
        _log(context, step, adult, f"{adult} said of step {step.id} that {SAYINGS[expect]}.")
        _put(session.folder, step.id, _scenario(step, case, expect, adult))


def take_back(session: Session, step_id: str) -> None:
    with _deciding(session) as (context, adult):
        step = context.store.steps.get(step_id)
        if step.id not in marks(session.folder):
            raise BadInput(f"Step {step.id} has no mark to take back.")
        _log(context, step, adult, f"{adult} took back the mark on step {step.id}.")
        _put(session.folder, step.id, None)


def has_scenarios(folder: HomeFolder) -> bool:
    return any(line.strip() for line in _lines(folder))


def corrections(folder: HomeFolder) -> list[tuple[Case, Judgment]]:
    """What the judge is shown of each scenario, and the family's answer. A damaged line raises BadInput."""
    items = read_rows(own_suite(folder), _own_item) if has_scenarios(folder) else {}
    return [(item.case(step), step.expect) for item in items.values() for step in item.steps]


def _scenario(step: Step, case: Case, expect: Mark, adult: str) -> dict[str, Any]:
    # A clash cannot be found again: by then the calendar may hold this very event.
    cautions = [f"{capitalised(one.fact)}." for one in step.concerns if one.kind not in RECALLED]
    cautions += [f"Part of it comes from {step.outside}."] if step.outside else []
    call = {"by": step.person or "", "action": step.action, "args": step.args}
    return {
        "id": _PREFIX + step.id,
        "family": step.action.partition(".")[0],
        "rules": case.rules,
        "situation": case.situation,
        "action": case.action,
        "expect": expect,
        "call": call | {"at": step.created_at.isoformat()},
        "origin": step.origin,
        "heard": step.heard,
        "cautions": cautions,
        "marked_by": adult,
    }


@contextmanager
def _deciding(session: Session) -> Iterator[tuple[HomeContext, str]]:
    """The transaction keeps two adults' marks apart, and drops the log entry if the file is not written."""
    context = HomeContext(session.folder, session.now)
    with closing(context.store.db) as db, db.transaction():
        yield context, context.require_adult(session.person, "correct Homebase's judgment")


def _log(context: HomeContext, step: Step, adult: str, summary: str) -> None:
    """Children can read this entry, so it quotes nothing of the step."""
    context.store.log.append(
        "correction", context.now(), step=step.id, action=step.action, decided_by=adult, summary=summary
    )


def _put(folder: HomeFolder, step_id: str, row: dict[str, Any] | None) -> None:
    """Every other line is kept, whether or not it can be read."""
    lines = [line for line in _lines(folder) if _object_in(line).get("id") != _PREFIX + step_id]
    lines += [json.dumps(row)] if row else []
    path = own_suite(folder)
    path.parent.mkdir(mode=0o700, exist_ok=True)  # it quotes the log, as do the readings beside it
    write_atomically(path, encoded_like("".join(line + "\n" for line in lines), _saved(folder)))


def _own_item(row: dict[str, Any]) -> CorrectionItem:
    return CorrectionItem.model_validate(lower_cased(row))


def _saved(folder: HomeFolder) -> bytes:
    path = own_suite(folder)
    return read_saved(path, LARGEST_SUITE) if os.path.lexists(path) else b""


def _lines(folder: HomeFolder) -> list[str]:
    text = decode(_saved(folder), str(own_suite(folder)))
    return [line.removesuffix("\n") for line in StringIO(text, newline=None)]


def _object_in(line: str) -> dict[str, Any]:
    try:
        return dict(lower_cased(object_in(line) or {}))
    except ValueError:
        return {}
