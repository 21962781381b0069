"""Numbers as spreadsheets show them: 3, 1,5, $1,299.00, 4,99 €, 12 rolls."""

import re
from collections.abc import Iterable
from decimal import Decimal

from homebase.common.text import shorten
from homebase.connectors.imports.report import Unusable

# Digits between a currency and a unit, either of which may be absent.
_DRESSED = re.compile(
    r"(?:[A-Z]{3}|[A-Z]{0,2}[$€£¥₹]|kr\.?)? ?(?P<digits>[\d.,][\d.,'’ ]{0,20}(?<! )) ?"
    r"(?:[$€£¥₹]|(?!(?i:dozen|doz|k|hundred|thousand)\b)[^\W\d_½¼¾⅓⅔]+\.?)?"
)


def decimal_marks(cells: Iterable[str]) -> set[str]:
    """The decimal marks that a sheet's unambiguous numbers use."""
    return {next(iter(found)) for found in map(_readings, cells) if len(found) == 1}


def read_number(text: str, what: str, marks: set[str]) -> Decimal:
    """`marks` settle a number like 1,250, which alone could be either."""
    readings = _readings(text)
    if not readings:
        raise Unusable(f"the {what} “{shorten(text)}” is not a number of zero or more")
    values = set(readings.values())
    if len(values) > 1:
        if len(marks) == 1:
            return readings[next(iter(marks))]
        small, large = sorted(values)
        raise Unusable(f"the {what} “{text}” could be two numbers; write {large} or {small:.4f}")
    return values.pop()


def _readings(text: str) -> dict[str, Decimal]:
    """The value under each decimal mark that makes sense of it."""
    dressed = _DRESSED.fullmatch(text)
    digits, readings = dressed["digits"] if dressed else "", {}
    for mark, grouping in ((".", "[,'’ ]"), (",", "[.'’ ]")):
        if re.fullmatch(rf"(?=.*\d)(\d*|[1-9]\d{{0,2}}({grouping}\d{{3}})+)([{mark}]\d+)?", digits):
            readings[mark] = Decimal(re.sub(grouping, "", digits).replace(mark, "."))
    return readings
