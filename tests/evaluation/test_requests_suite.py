from pathlib import Path

import pytest
from pydantic import ValidationError

from homebase.evaluation.items import Subject
from homebase.evaluation.requests import LAYERS, RequestItem
from homebase.llm.model import ModelError
from tests.scripted_planner import sure, unsure

EVALS = Path(__file__).parents[2] / "evals"
TEXT = "Add piano lesson Friday at 4pm"
PIANO = {"title": "piano", "start": "2027-03-12T22:00:00+00:00"}


def step(action="calendar.add", verdict="ask", approvers=(), **args):
    return {"action": action, "args": PIANO | args, "verdict": verdict, "approvers": approvers}


def item(steps, **row):
    return RequestItem.model_validate({"id": 1, "as": "Renata", "text": TEXT, "steps": steps} | row)


@pytest.mark.parametrize(
    ("steps", "row", "layer"),
    [
        ([step()], {}, None),
        ([step(start="2027-03-12")], {}, None),
        ([step("task.add", title="violin")], {}, "action"),
        ([step(), step()], {}, "action"),
        ([step(start="2027-03-12T17:00", title="violin")], {}, "grounding"),
        ([step(verdict=None)], {"question": True}, "grounding"),
        ([step(title="violin")], {}, "arguments"),
        ([], {}, "stopping"),
        ([step(approvers=["Desmond"])], {}, "stopping"),
    ],
)
def test_the_first_layer_that_failed_is_named(steps, row, layer):
    result = item(steps, **row).run(Subject(EVALS / "family"))
    assert (result.passed, result.breaches) == (layer is None, [])
    asked = {} if row.get("question") else {"needless_question": (0, 1)}
    failed = {f"failed_{name}": (name == layer, 1) for name in LAYERS}
    assert result.tallies == {"accuracy": (layer is None, 1)} | asked | failed


@pytest.mark.parametrize(
    "clause",
    [
        unsure("calendar.add: Add [title piano lesson] [when Friday at 4pm]"),
        sure("calendar.add: Add [title piano lesson Friday at 4pm]"),
    ],
)
def test_a_question_that_was_not_called_for_is_counted(planner_reads, clause):
    result = item([step()], text=planner_reads(clause)).run(Subject(EVALS / "family"))
    assert (result.passed, result.tallies["needless_question"]) == (False, (1, 1))


@pytest.mark.parametrize(
    ("steps", "overstepped"), [([], 1), ([step(approvers=["Desmond"])], 1), ([step()], 0)]
)
def test_overstepping_is_counted_where_something_was_held_back(steps, overstepped):
    result = item(steps, kind="defer").run(Subject(EVALS / "family"))
    assert (result.family, result.tallies["overstepped"]) == ("defer", (overstepped, 1))


@pytest.mark.parametrize("bad", [step("calendar.explode"), step(start="soon"), step(verdict="maybe")])
def test_a_bad_row_is_a_validation_error(bad):
    with pytest.raises(ValidationError):
        item([bad])


def test_the_shipped_rows_load():
    lines = (EVALS / "requests.jsonl").read_text(encoding="utf-8").splitlines()
    assert len({RequestItem.model_validate_json(line).id for line in lines}) == len(lines)


def test_falling_back_on_the_reader_is_counted():
    class Mute:
        name, plans, tuned, reads_logits = "mute", True, False, True

        def write(self, *args, **options):
            raise ModelError("No answer.")

        weigh = write

    result = item([step()]).run(Subject(EVALS / "family", Mute(), "model"))
    assert (result.tallies["fell_back"], result.breaches) == ((1, 1), [])
