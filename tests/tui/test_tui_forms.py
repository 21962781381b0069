"""An action that declares no form gets one from the types of its arguments."""

from enum import StrEnum
from typing import Literal

import pytest
from pydantic import Field, create_model
from tui_driver import running

from homebase.actions.toolkit.tool import ActingTool
from homebase.authority.steps import Preview, Result
from homebase.catalogue import CATALOGUE
from homebase.declarations import Action, Args, Domain, Line, Lines, Money, Names, Prose, Repeat, Tier, When
from homebase.tui.dialogs.argument_fields import fields_of
from homebase.tui.status import Status
from tests.helpers import propose


class Size(StrEnum):
    SMALL = "small"
    LARGE = "large"


class Picnic(Args):
    place_name: Line
    guests: Names
    day: When | None = None
    again: Repeat | None = None
    budget: Money | None = None
    food: Lines = Field(default=[])
    basket: Size = Size.LARGE
    dog: bool = True
    notes: Prose | None = None


class PlanPicnic(ActingTool):
    def preview(self, args, call):
        return Preview(summary=f"plan a picnic at {args.place_name}")

    def run(self, args, call):
        return Result(text="Planned.")


def declare(args):
    domain = Domain("picnic", __name__)
    return Action(
        "picnic.plan", domain, args, Tier.ASK, "plan picnics", "It rains.", tool=f"{__name__}:PlanPicnic"
    )


async def test_a_new_action_is_corrected_in_a_form_that_nobody_wrote(home, monkeypatch):
    monkeypatch.setitem(CATALOGUE, "picnic.plan", declare(Picnic))
    propose(home, "picnic.plan", "Sam", place_name="the lake", guests=["Mia"])
    async with running(home, size=(100, 50)) as app:
        await app.go("Approvals")
        await app.press("enter", "e")
        assert "Place name the lake Guests Mia Day Budget Food" in app.text("#frame")
        await app.fill(
            guests="the kids", day="every Sunday at noon", budget="$12.50", food="figs\nbread", dog="no"
        )
        await app.press("ctrl+s")
    [step] = home.session("Sam").approvals()
    assert step.args == {
        "place_name": "the lake",
        "guests": ["Mia", "Leo"],
        "day": "2026-03-08T12:00:00-05:00",
        "again": "FREQ=WEEKLY;BYDAY=SU",
        "budget": "12.50",
        "food": ["figs", "bread"],
        "dog": False,
    }


@pytest.mark.parametrize(
    ("arguments", "words", "expected"),
    [
        ({"mood": (Literal["calm", "wild"], ...)}, "wild", {"mood": "wild"}),
        ({"mood": (Literal[1, 2] | None, None)}, "none", {"mood": None}),
        ({"seats": (int, ...)}, "four", {"seats": 4}),
        ({"again": (Repeat, ...)}, "every Sunday", {"again": "FREQ=WEEKLY;BYDAY=SU"}),
        (
            {"start": (When, ...), "end": (When | None, None)},
            "Friday 4-5pm",
            {"start": "2026-03-06T16:00:00-06:00", "end": "2026-03-06T17:00:00-06:00"},
        ),
    ],
)
def test_each_type_of_argument_is_read_from_plain_words(home, arguments, words, expected):
    [field] = fields_of(declare(create_model("Toy", __base__=Args, **arguments)))
    assert field.read(words, {}, Status.read(home.session("Sam"))) == expected
