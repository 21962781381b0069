"""Contacts in CSV: Google's and Outlook's columns, or a family's own."""

import re

from homebase.common.errors import BadInput
from homebase.common.text import one_line, shorten
from homebase.connectors.imports.cards import Address, Card
from homebase.connectors.imports.report import Report
from homebase.connectors.imports.sheet import Columns, Row, read_sheet

# A footnote or a heading within the table: "Updated 3 May", "* moved away", "Teachers:".
_REMARK = re.compile(r"^\W|[\d:]|(?: [^ ]*){6}")
_WHOSE = r"((primary|secondary|home|work|business|personal|other|main|company main) )?"
_COLUMNS = Columns(
    {
        "name": r"((full|display|contact) ?)?names?|contact|person|nom|nombre",
        "first": r"(first|given) ?name|first|forename|vorname|prenom",
        "middle": r"(middle|additional) ?name",
        "last": r"(last|family) ?name|last|surname|nachname|nom de famille|apellidos?",
        "company": r"(company|organi[sz]ation)( 1)?( name)?|firma|societe|empresa",
        "nickname": r"nick ?names?|alias(es)?|also called",
        "email": rf"{_WHOSE}(e ?)?mail( \d)?( ?address| adresse| value)?( \d)?|courriel|correo",
        "phone": rf"{_WHOSE}((mobile|cell) ?)?((tele)?phone|mobile?|cell|tel|telefono?|handy)"
        r"( \d)?( ?number| no| value)?( \d)?",
        "label": r"(e mail|phone) \d (type|label)",
    },
    naming=frozenset({"name", "first", "last", "company"}),
    example="name,email,phone",
)


def read_contact_sheet(data: bytes, report: Report) -> list[Card]:
    rows = read_sheet(data, _COLUMNS, report)
    if rows and not {"email", "phone"} & {cell.field for cell in rows[0].cells}:
        raise BadInput(
            f"{report.source} has no column of email addresses or phones. Head one Email or Phone."
        )
    cards = []
    for row in rows:
        card = _card(row)
        if card.emails or card.phones or not _REMARK.search(card.name):
            cards.append(card)
        else:
            report.skip(row.line, f"“{shorten(card.name)}” has no address, and does not look like a name")
    return cards


def _card(row: Row) -> Card:
    return Card(
        line=row.line,
        name=_name(row),
        nicknames=[name.strip() for name in re.split("[,;]", row.first("nickname"))],
        emails=_addresses(row, "email", r":::|[;,]"),
        phones=_addresses(row, "phone", r":::|(?<=\d{4})(?:;|, | / )(?=[ +(]*\d[\d ().-]{6})"),
    )


def _name(row: Row) -> str:
    full, first, middle, last = map(row.first, ("name", "first", "middle", "last"))
    # Beside one part of a name, a column headed only Name holds the other: "Vorname;Name".
    parts = {cell.field for cell in row.cells} & {"first", "last"}
    if parts == {"first"} and first not in full:
        return one_line(f"{first} {full}")
    if parts == {"last"} and last not in full:
        return one_line(f"{full} {last}")
    return full or one_line(f"{first} {middle} {last}") or row.first("company")


def _addresses(row: Row, field: str, between: str) -> list[Address]:
    """Google puts "Mobile" under "Phone 1 - Label", beside "Phone 1 - Value". Others use the heading."""
    labels = {cell.heading.rpartition(" ")[0]: cell.text for cell in row.cells if cell.field == "label"}
    return [
        Address(text.strip(), labels.get(cell.heading.removesuffix(" value"), cell.heading).lower())
        for cell in row.cells
        if cell.field == field
        for text in re.split(between, cell.text)
        if re.search(r"\w", text) and text.lower() not in ("n/a", "none")
    ]
