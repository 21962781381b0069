"""The questions that set up a family's home."""

from datetime import datetime
from typing import Any
from zoneinfo import ZoneInfo

from homebase.cli.prompts import ask, ask_until, tell
from homebase.cli.time_zones import local_zone, usual_currency, zone_called
from homebase.common.errors import BadInput
from homebase.common.text import fold
from homebase.common.times import say_time
from homebase.setup import household_text


def interview() -> str:
    """The text of the new `household.yaml`."""
    tell("Let's set up your home. You can add and change people later, on the People screen.\n")
    people: list[dict[str, Any]] = []
    while name := ask_until(
        "Another adult's name (Enter if none)" if people else "Your name", lambda said: _name(said, people)
    ):
        aliases = _several(ask(f"  What else is {name} called? Like mom or dad (Enter to skip)"))
        people.append({"name": name, "role": "adult", "aliases": aliases, "relations": {}})
    for adult in people:
        for other in (other for other in people if other is not adult):
            if relation := ask(
                f"{other['name']} is {adult['name']}’s… wife, husband, partner? (Enter to skip)"
            ):
                adult["relations"][relation.lower()] = other["name"]
    while name := ask_until("A child's name (Enter if no more)", lambda said: _name(said, people)):
        people.append(
            {
                "name": name,
                "role": "child",
                "aliases": _several(ask(f"  What else is {name} called? (Enter to skip)")),
            }
        )
    pets = _several(ask("Any pets? Their names, with commas (Enter to skip)"))
    zone = ask_until("Time zone, or a big city in it", zone_called, local_zone())
    tell(f"  {zone}, where it is {say_time(datetime.now(ZoneInfo(zone)))} now.")
    currency = ask_until("Currency", _currency, usual_currency(zone))
    return household_text(zone, currency, people, pets)


def _currency(answer: str) -> str:
    code = {"$": "USD", "€": "EUR", "£": "GBP"}.get(answer, answer.upper())
    if not (len(code) == 3 and code.isascii() and code.isalpha()):
        raise BadInput("Give its three letters, like USD, EUR or GBP.")
    return code


def _several(answer: str) -> list[str]:
    return [part.strip() for part in answer.split(",") if part.strip()]


def _name(answer: str, people: list[dict[str, Any]]) -> str:
    if not answer and not people:
        raise BadInput("A home needs at least one adult. What is your name?")
    if fold(answer) in ("homebase", *(fold(person["name"]) for person in people)):
        raise BadInput(f"The name {answer} is taken. Add a surname or an initial.")
    return answer
