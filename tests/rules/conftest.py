from collections.abc import Callable
from datetime import date

import pytest

from homebase.authority.rules import RuleBook, compile_rules
from homebase.household.model import Household

FAMILY = Household.model_validate(
    {
        "timezone": "America/Chicago",
        "people": [
            {"name": "Dana", "role": "adult", "aliases": ["mom"], "relations": {"brother": "Tom"}},
            {"name": "Sam", "role": "adult", "aliases": ["dad"]},
            *({"name": name, "role": "child"} for name in ("Mia", "Leo", "Nora")),
        ],
        "pets": ["Biscuit"],
        "contacts": [
            {"name": "Priya", "aliases": ["gymnastics carpool"]},
            {"name": "Tom", "aliases": ["uncle tom"]},
            {"name": "Ruth", "aliases": ["grandma"]},
            {"name": "Dr. Okafor", "aliases": ["vet"]},
            {"name": "Maple Street School", "aliases": ["school"]},
        ],
        "pantry": [
            {"name": name} for name in ("diapers", "puppy food", "vitamins", "paper towels", "coffee")
        ],
        "settings": {"quiet_hours": "22:00-08:00", "briefing_time": "16:00"},
    }
)
SIGNED = date(2027, 3, 10)  # a Wednesday


@pytest.fixture(scope="session")
def rules_family() -> Household:
    return FAMILY


@pytest.fixture(scope="session")
def compiled() -> Callable[..., RuleBook]:
    """Compiles its arguments, one to a line, for the family above or for `household`."""

    def compile_lines(*lines: str, household: Household = FAMILY, signed: bool = False) -> RuleBook:
        return compile_rules({"rules.md": "\n".join(lines)}, household, today=SIGNED, signed=signed)

    return compile_lines
