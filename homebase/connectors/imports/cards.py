"""One person as an address book holds them, and what of that Homebase keeps."""

import re
import unicodedata
from dataclasses import dataclass
from urllib.parse import unquote

from pydantic import ValidationError

from homebase.connectors.imports.report import LONGEST_NAME
from homebase.household.model import Contact

_EXTENSION = re.compile(r"(?i)(?<=[\d)]) ?(?:[;,#]|x|ext).*")


@dataclass(frozen=True)
class Address:
    """An email address or a phone number."""

    text: str
    label: str = ""  # in lower case, like "cell pref"


@dataclass(frozen=True)
class Card:
    line: int
    name: str
    nicknames: list[str]
    emails: list[Address]
    phones: list[Address]

    def addresses(self, field: str) -> list[str]:
        """The `email` or `phone` values, best first: a mobile, since it takes texts, then the preferred."""
        if field == "email":
            return [_email(email.text) for email in sorted(self.emails, key=_rank)]
        return [_phone(phone.text) for phone in sorted(self.phones, key=_rank) if "fax" not in phone.label]


def is_valid(field: str, address: str) -> bool:
    try:
        Contact.model_validate({"name": "anyone", field: address})
    except ValidationError:
        return False
    return len(address) <= LONGEST_NAME


def same_address(field: str, one: str, other: str) -> bool:
    if field == "email":
        return one.casefold() == other.casefold()
    # The same number is written with and without its country code, or its leading 0.
    short, long = sorted((re.sub(r"\D", "", number).lstrip("0") for number in (one, other)), key=len)
    return short == long or (len(short) >= 7 and long.endswith(short))


def _rank(address: Address) -> tuple[bool, bool]:
    return not re.search("cell|mobil|iphone", address.label), not re.search(r"pref|primary|\*", address.label)


def _email(text: str) -> str:
    bracketed = re.fullmatch(r"[^<>]*<([^<>]*)>", text)
    return re.sub(r"(?i)^mailto:", "", bracketed[1] if bracketed else text)


def _phone(text: str) -> str:
    number = unicodedata.normalize("NFKC", unquote(text[4:]) if text.lower().startswith("tel:") else text)
    return re.sub(r"^\((\+\d+)\)", r"\1", re.sub("[‐-―−/]", "-", _EXTENSION.sub("", number)))
