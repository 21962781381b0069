"""How much of something to buy: reading "2 gallons" or "a dozen", and adding such amounts up."""

import re
from collections.abc import Iterable
from dataclasses import dataclass, replace

from homebase.common.numerals import read_number
from homebase.common.text import singular

_SHORT_FOR = {
    singular(spelling): singular(group.split()[0])
    for group in (
        "gram g gr",
        "kilogram kilo kg kgs",
        "pound lb lbs",
        "ounce oz",
        "liter litre l",
        "milliliter millilitre ml",
        "gallon gal",
        "quart qt",
        "pint pt",
        "pack packet pk",
    )
    for spelling in group.split()
}
_IN_THE_PLURAL = re.compile(r"[a-z]{3,}(?<![su])s|lbs")
_UNIT = re.compile(
    r"(?:kilo|milli)?(?:gram|liter|litre)|kilo|pound|lb|ounce|gallon|quart|pint|pack|packet|bag|bottle|can|jar"
    r"|carton|roll|case|tub|tin|tube|head|stick|cup|piece|slice|bar|box|bunch|loaf"
)
_ODD_PLURALS = {"box": "boxes", "bunch": "bunches", "loaf": "loaves"}
_NO_UNIT = re.compile(r"\b(?:more|another|extra|of|x)\b|×")


@dataclass(frozen=True)
class Amount:
    number: float
    unit: str = ""  # as it was written; none for a plain count

    @property
    def measure(self) -> str:
        """What two amounts must share to be added: "lbs" and "pound" are one measure."""
        return " ".join(_SHORT_FOR.get(stem, stem) for stem in map(singular, self.unit.split()))

    @property
    def has_a_known_unit(self) -> bool:
        """Whether it is a plain count or in an everyday unit, as "12 lemons" and "4pm" are not."""
        return not self.unit or any(map(_UNIT.fullmatch, (self.measure, f"{self.measure}e")))

    def plus(self, number: float) -> "Amount":
        return replace(self, number=round(self.number + number, 6))

    def __str__(self) -> str:
        unit = self.unit
        if self.number == 1 and _IN_THE_PLURAL.fullmatch(unit):
            unit = next((one for one, many in _ODD_PLURALS.items() if many == unit), unit[:-1])
        elif self.number != 1 and _UNIT.fullmatch(unit):
            unit = _ODD_PLURALS.get(unit, f"{unit}s")
        return f"{self.number:.10g} {unit}".strip()


def read_amount(quantity: object) -> Amount | None:
    """None for no quantity, or for one that holds no single number, such as "a few" or "2 or 3"."""
    text = "" if quantity is None else str(quantity).lower().strip()
    text, minus = re.subn(r"^(?:[-−–]|minus )\s*", "", text.removeprefix("+"))
    text = re.sub(r"(?<=\d),(?=\d\d?(?!\d))", ".", text)
    words = _NO_UNIT.sub(" ", re.sub(r"(?<=\d)(?=[a-z])|(?<=^x)(?=\d)", " ", text)).split()
    for end in range(min(len(words), 12), 0, -1):
        number, unit = read_number(" ".join(words[:end])), " ".join(words[end:])
        if number is not None:
            is_vague = re.search(r"^(?:few|lot|little|bit|or|to)\b|^\d+ |%", unit)
            return None if is_vague else Amount(-number if minus else number, unit)
    return None


def sum_of(quantities: Iterable[str | None]) -> str | None:
    """ "2 gallons" and "a gallon" make "3 gallons". What cannot be added is kept: "2 bags + 500 g"."""
    totals: dict[str, Amount | str] = {}
    given = list(filter(None, quantities))
    for position, quantity in enumerate(given):
        amount = read_amount(quantity)
        key = amount.measure if amount else f"“{quantity.casefold()}”"
        if not amount and re.search(r"\d", quantity):  # "a few" twice is a few, but not so "2 x 500g"
            key += str(position)
        so_far = totals.get(key)
        totals[key] = (
            so_far.plus(amount.number) if amount and isinstance(so_far, Amount) else amount or quantity
        )
    return given[0] if len(given) == 1 else " + ".join(map(str, totals.values())) or None
