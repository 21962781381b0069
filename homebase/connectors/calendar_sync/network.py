"""What the CalDAV and feed clients share. No message here holds an address, because a feed's is a secret."""

from collections.abc import Callable
from contextlib import suppress
from typing import TypeVar
from urllib.parse import urlsplit

from homebase.common.errors import BadInput, HomebaseError
from homebase.common.network import is_at_home, is_untrusted, within

T = TypeVar("T")
Reachable = Callable[[str], None]  # raises for an address that this home may not send to

SILENCE, DEADLINE = 15.0, 60.0  # seconds with no byte, and for one whole answer

TOO_SLOW = (
    f"The server took too long to answer: the limit is {DEADLINE:.0f} seconds, or {SILENCE:.0f} of silence."
)
UNREACHABLE = "The server can't be reached. Check the address and the network."
UNTRUSTED = "The server's certificate can't be trusted. Check the address."


class ServerFault(HomebaseError):
    """The server is down, slow or talks nonsense."""


def web_address(text: str) -> str:
    """With a scheme that HTTP clients know."""
    address = text.strip()
    scheme, found, rest = address.partition("://")
    if not found or scheme.lower() in ("webcal", "webcals"):
        address = f"https://{rest if found else address}"
    with suppress(ValueError):
        parts = urlsplit(address)
        has_host = parts.hostname and parts.port != 0 and " " not in parts.netloc
        if parts.scheme in ("http", "https") and has_host:
            return address
    raise BadInput("That is not a web address. It should start with https:// or webcal://.")


def is_nearby(url: str) -> bool:
    return is_at_home(urlsplit(url).hostname or "")


def unreachable(error: Exception) -> ServerFault:
    return ServerFault(UNTRUSTED if is_untrusted(error) else UNREACHABLE)


def in_time(work: Callable[[], T]) -> T:
    try:
        return within(DEADLINE, work)
    except TimeoutError:
        raise ServerFault(TOO_SLOW) from None
