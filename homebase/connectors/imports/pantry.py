"""The pantry in CSV, and what of it is news."""

import re
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from decimal import Decimal
from typing import Any

from pydantic import ValidationError

from homebase.common.errors import BadInput
from homebase.common.matching import item_key
from homebase.common.records import PantryItem
from homebase.common.text import shorten
from homebase.connectors.imports.report import (
    LONGEST_NAME,
    LONGEST_VALUE,
    MOST_ENTRIES,
    Report,
    Unusable,
    too_many,
)
from homebase.connectors.imports.sheet import Columns, Row, read_sheet
from homebase.household.model import Household, StartingItem
from homebase.household.yaml_edit import Numeral, Revision

_COLUMNS = Columns(
    {
        "name": r"(pantry |food )?(item|product|ingredient|food|article)s?( ?name)?|name"
        r"|artikel|produ[ikc]to?",
        "description": r"(item |product )?description|what|bezeichnung",
        "count": r"(current |starting )?(count|stock)|((quantity|qty) )?(in stock|on hand|left)|have|bestand",
        "amount": r"(current )?(quantity|qty)|amount|how many|number|units|anzahl|menge|quantite|cantidad",
        "low": r"(low|min|minimum|re ?order|par)( (at|stock|level|point|mark|count|quantity|qty))?"
        r"|(low |low stock )?threshold|mindestbestand",
        "price": r"(unit )?(price|cost)( each| per unit| usd| eur| gbp)?|preis|prix|precio",
        "url": r"((product|shop|order|web) )?(url|link)|website",
        "brand": r"brand|marke|marque|marca",
        "quantity": r"(usual|order|usual order) (quantity|qty)",
        "pack": r"pack( size)?|per pack",
    },
    naming=frozenset({"name", "description"}),
    example="name,count,low,price",
)
_NUMBERS = ("count", "low", "price", "quantity", "pack")
_UNKNOWN = re.compile(
    r"(?i)[-–—?]+|#?n[/.]?a\.?|unknown|not (known|counted|sure)|unsure|tb[cd]|null|nan|k\.a\."
)


@dataclass
class PantryPlan:
    report: Report
    revision: Revision = field(default_factory=lambda: Revision("pantry"))
    counts: dict[str, float] = field(default_factory=dict)  # by the item's name


def plan_pantry(
    data: bytes, source: str, household: Household, stock: list[PantryItem], may_set: Callable[[str], bool]
) -> PantryPlan:
    """A filled cell replaces what the home has. A blank one, like an item that is not listed, leaves it."""
    plan = PantryPlan(Report(source, "item"))
    in_stock = {item_key(item.name): item for item in stock}
    positions = {item_key(item.name): index for index, item in enumerate(household.pantry)}
    for key, (line, wanted) in _read_items(data, plan.report).items():
        known = in_stock.get(key)
        name, news = known.name if known else wanted.name, _news(wanted, known)
        if known and not news:
            plan.report.unchanged += 1
        elif not may_set(name):
            plan.report.skip(line, f"a house rule or the ladder covers {name}; change it on the Lists screen")
        else:
            _include(plan, name, news, is_new=known is None, position=positions.get(key))
    if plan.report.added and len(stock) + len(plan.report.added) > MOST_ENTRIES:
        raise too_many(f"With the home's own, {source}", f"{MOST_ENTRIES:,} items")
    return plan


def _include(
    plan: PantryPlan, name: str, news: dict[str, Any], *, is_new: bool, position: int | None
) -> None:
    """Counts go to the database, and the rest to `household.yaml`."""
    written = {key: _written(value) for key, value in news.items()}
    said = ", ".join(f"{key} {value}" for key, value in written.items())
    (plan.report.added if is_new else plan.report.updated).append(f"{name} ({said})" if said else name)
    if "count" in news:
        plan.counts[name] = news["count"]
    if not is_new:
        written.pop("count", None)
    if position is None and (is_new or written):
        plan.revision.added.append({"name": name, **written})
    elif position is not None and written:
        plan.revision.changed[position] = written


def _news(wanted: StartingItem, known: PantryItem | None) -> dict[str, Any]:
    given = wanted.model_dump(exclude_unset=True, exclude={"name"})
    ours = vars(known) | {"quantity": known.usual_quantity} if known else {"quantity": 1, "pack": 1}
    return {key: value for key, value in given.items() if value != ours.get(key)}


def _written(value: object) -> str:
    return value if isinstance(value, str) else Numeral(str(value).removesuffix(".0"))


def _read_items(data: bytes, report: Report) -> dict[str, tuple[int, StartingItem]]:
    """Each item with its line, by its key."""
    rows = read_sheet(data, _COLUMNS, report)
    if rows and not {cell.field for cell in rows[0].cells} - _COLUMNS.naming:
        raise BadInput(f"{report.source} has no column of counts. Head one Count.")
    marks = decimal_marks(row.first(key) for row in rows for key in (*_NUMBERS, "amount"))
    items: dict[str, tuple[int, StartingItem]] = {}
    for row in rows:
        try:
            item = _item(row, marks)
        except Unusable as cause:
            report.skip(row.line, cause)
            continue
        line, first = items.setdefault(item_key(item.name), (row.line, item))
        if first != item:
            report.skip(row.line, f"{item.name} is also on line {line}; keep one row for it")
    return items


def _item(row: Row, marks: set[str]) -> StartingItem:
    name = row.first("name") or row.first("description")
    if not name:
        raise Unusable("it has no name")
    # "Quantity" is how many there are, unless a count stands beside it, as in household.yaml.
    amount_is = "quantity" if any(cell.field == "count" for cell in row.cells) else "count"
    cells = {key: row.first(key) for key in (*_NUMBERS, "url", "brand")}
    cells[amount_is] = cells[amount_is] or row.first("amount")
    given: dict[str, str | Decimal] = {
        key: text for key, text in cells.items() if text and not _UNKNOWN.fullmatch(text)
    }
    if len(name) > LONGEST_NAME or any(len(text) > LONGEST_VALUE for text in cells.values()):
        raise Unusable(f"a name may have {LONGEST_NAME} characters, and any other cell {LONGEST_VALUE:,}")
    if not (given or cells["count"]):  # a heading like "Dairy", or a note under the table
        raise Unusable(f"“{shorten(name)}” has no count")
    for key in filter(given.__contains__, _NUMBERS):
        given[key] = read_number(cells[key], key, marks)
    try:
        return StartingItem.model_validate({"name": name, **given})
    except ValidationError as error:
        raise Unusable.because_of(error) from None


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
