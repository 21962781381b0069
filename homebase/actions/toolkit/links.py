"""Links that hand an unsent message or an unpaid order to a person."""

import re
from collections.abc import Sequence
from urllib.parse import quote, quote_plus

from homebase.common.records import Attendee, PantryItem
from homebase.household.model import Contact


def message_link(to: Sequence[Contact | Attendee], body: str) -> str:
    """A `mailto:` link, or `sms:` for someone who has only a phone."""
    if len(to) == 1 and isinstance(to[0], Contact) and to[0].phone and not to[0].email:
        return f"sms:{re.sub(r'[^+0-9]', '', to[0].phone)}?body={quote(body, safe='')}"
    addresses = ",".join(quote(contact.email, safe="@") for contact in to if contact.email)
    text = body.replace("\n", "\r\n")
    return f"mailto:{addresses}?body={quote(text, safe='')}"


def order_link(item: str, quantity: int, usual: PantryItem | None) -> str:
    """The usual product's page, or a search for it. Only Walmart fills a cart without a partner's key."""
    if usual is None or usual.url is None:
        brand = f"{usual.brand} " if usual and usual.brand else ""
        return f"https://duckduckgo.com/?ia=shopping&q={quote_plus(brand + item)}"
    if walmart := re.match(r"https://(?:www\.)?walmart\.com/ip/(?:[^/?]+/)?(\d+)(?:\?|$)", usual.url):
        return f"https://www.walmart.com/sc/cart/addToCart?items={walmart[1]}%7C{quantity}"
    return usual.url
