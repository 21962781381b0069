"""One calendar on a CalDAV server. Every write is conditional.

caldav finds the calendar, signs in and speaks WebDAV. Its event objects are not used, because they rewrite
what they load, and overwrite without a word when they hold no ETag.
"""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any
from urllib.parse import quote, unquote, urljoin, urlsplit
from xml.sax.saxutils import escape

from caldav.davclient import DAVClient
from caldav.lib.error import AuthorizationError, RateLimitError

from homebase.common.errors import BadInput, HomebaseError
from homebase.common.text import one_line
from homebase.connectors.calendar_sync import network
from homebase.connectors.calendar_sync.network import Reachable, ServerFault

_CALDAV = "urn:ietf:params:xml:ns:caldav"
_LIST = '<propfind xmlns="DAV:"><prop><resourcetype/><getetag/></prop></propfind>'
_GET = (
    f'<C:calendar-multiget xmlns="DAV:" xmlns:C="{_CALDAV}">'
    "<prop><getetag/><C:calendar-data/></prop>{}</C:calendar-multiget>"
)
_AT_ONCE = 50
_CONNECT_AGAIN = "Run `homebase connect caldav`."


class _Nonsense(ServerFault):
    def __init__(self) -> None:
        super().__init__("The server's answer was not a CalDAV calendar.")


class Refused(Exception):
    """The server would not take one change. With status 412, its copy is not the one that we last saw."""

    def __init__(self, status: int) -> None:
        self.status = status


@dataclass(frozen=True)
class Resource:
    href: str
    etag: str
    text: str


class _Client(DAVClient):
    """Checks each address, because a server can send its client on to another host, as iCloud does."""

    def __init__(self, url: str, username: str, password: str, reachable: Reachable) -> None:
        super().__init__(
            url, username=username, password=password, enable_rfc6764=False, rate_limit_handle=False
        )
        self._reachable, self.timeout = reachable, round(network.SILENCE)
        self.session.trust_env = not network.is_nearby(url)  # no proxy for this machine

    def request(self, url: str, *args: Any, **options: Any) -> Any:
        self._reachable(str(url))
        if urlsplit(str(url)).scheme != "https" and not network.is_nearby(str(url)):
            raise BadInput("That would send the password unencrypted. Use the server's https:// address.")
        send = super().request
        return network.in_time(lambda: send(url, *args, **options))


@contextmanager
def _explained() -> Iterator[None]:
    try:
        yield
    except (HomebaseError, Refused):
        raise
    except AuthorizationError:
        raise ServerFault(
            f"The server refused the user name or password. Most want an app password. {_CONNECT_AGAIN}"
        ) from None
    except RateLimitError:
        raise ServerFault("The server is busy, and asked Homebase to wait.") from None
    except OSError as error:  # what every error of caldav's HTTP library derives from
        slow = "timed out" in str(error).lower()
        raise (ServerFault(network.TOO_SLOW) if slow else network.unreachable(error)) from None
    except Exception:  # caldav meets nonsense with whatever its parser happens to raise
        raise _Nonsense() from None


def find_calendars(address: str, username: str, password: str, reachable: Reachable) -> dict[str, str]:
    """The URL of each calendar that can hold events, by its name."""
    url = network.web_address(address)
    parts = urlsplit(url)
    if parts.username:
        raise BadInput("Leave the user name and password out of the address. They are asked for apart.")
    if f".{parts.hostname}".endswith((".google.com", ".googleusercontent.com")):
        raise BadInput(
            "Google's CalDAV takes no password, only OAuth, which Homebase does not have. "
            "Follow the calendar's secret iCal address with `homebase calendar subscribe` instead."
        )
    try:
        return _calendars_at(url, username, password, reachable)
    except _Nonsense:  # the front page of Nextcloud or Fastmail is no CalDAV address, but this leads to one
        return _calendars_at(urljoin(url, "/.well-known/caldav"), username, password, reachable)


def _calendars_at(url: str, username: str, password: str, reachable: Reachable) -> dict[str, str]:
    found: dict[str, str] = {}
    with _explained(), _Client(url, username, password, reachable) as client:
        calendars: Any = client.get_calendars()
        for calendar in sorted(calendars, key=lambda calendar: str(calendar.url)):
            if "VEVENT" in calendar.get_supported_components():
                name = one_line(calendar.get_display_name() or "") or calendar.id
                found[f"{name} ({calendar.id})" if name in found else name] = str(calendar.url)
    if not found:
        raise _Nonsense()
    return found


class Server:
    """An *href* here is a path without percent signs, since servers disagree about what to encode."""

    def __init__(self, url: str, username: str, password: str, reachable: Reachable) -> None:
        self.url = url.rstrip("/") + "/"
        self._path = unquote(urlsplit(self.url).path)
        self._client = _Client(self.url, username, password, reachable)

    def close(self) -> None:
        self._client.close()

    def href_for(self, name: str) -> str:
        return self._path + name

    def etags(self) -> dict[str, str]:
        """Everything in the calendar. An answer that is not about this calendar never passes for empty."""
        found = self._multistatus("PROPFIND", _LIST)
        own = found.pop(self._path.rstrip("/"), None)
        if own is None or own.find(f".//{{{_CALDAV}}}calendar") is None:
            raise _Nonsense()
        members = {href: each for href, each in found.items() if each.find(".//{DAV:}collection") is None}
        return {href: each.findtext(".//{DAV:}getetag", "") for href, each in members.items()}

    def fetch(self, hrefs: Sequence[str]) -> Iterator[Resource]:
        """One that the server does not give has no text."""
        for start in range(0, len(hrefs), _AT_ONCE):
            batch = hrefs[start : start + _AT_ONCE]
            listed = "".join(f"<href>{escape(quote(href, safe='/@'))}</href>" for href in batch)
            found = self._multistatus("REPORT", _GET.replace("{}", listed))
            for href in batch:
                tags = ("{DAV:}getetag", f"{{{_CALDAV}}}calendar-data")
                yield Resource(
                    href, *(found[href].findtext(f".//{t}", "") if href in found else "" for t in tags)
                )

    def put(self, href: str, text: str, etag: str | None) -> str:
        """Replace the version `etag`, or with None create. Returns the new ETag, if the server gives one."""
        condition = {"If-None-Match": "*"} if etag is None else {"If-Match": etag}
        response = self._change(
            "PUT", href, text, {"Content-Type": "text/calendar; charset=utf-8", **condition}
        )
        return str(response.headers.get("ETag", ""))

    def delete(self, href: str, etag: str) -> None:
        # Schedule-Reply stops the server from declining an invitation in the family's name.
        self._change("DELETE", href, "", {"If-Match": etag, "Schedule-Reply": "F"})

    def _change(self, method: str, href: str, body: str, headers: dict[str, str]) -> Any:
        with _explained():
            try:
                response = self._client.request(
                    urljoin(self.url, quote(href, safe="/@")), method, body, headers
                )
            except AuthorizationError as error:
                if error.status == 403:
                    raise Refused(403) from None
                raise
        if 400 <= response.status <= 500:  # some servers answer 500 to an event that they cannot store
            raise Refused(response.status)
        is_page = response.status == 200 and "html" in response.headers.get("Content-Type", "")
        if is_page or response.status not in (200, 201, 204):  # a hotel's sign-in page says 200 to anything
            raise _fault(response.status)
        return response

    def _multistatus(self, method: str, body: str) -> dict[str, Any]:
        with _explained():
            response = self._client.request(self.url, method, body, {"Depth": "1"})
            if response.status != 207 or response.tree.tag != "{DAV:}multistatus":
                raise _fault(response.status)
            answers = response.tree.findall("{DAV:}response")
            if any(" 507 " in answer.findtext("{DAV:}status", "") for answer in answers):
                raise ServerFault("The server listed only part of the calendar.")
            return {unquote(urlsplit(a.findtext("{DAV:}href").strip()).path).rstrip("/"): a for a in answers}


def _fault(status: int) -> ServerFault:
    if status in (404, 410):
        return ServerFault(f"The calendar is no longer on the server. {_CONNECT_AGAIN}")
    return ServerFault(f"The server has a fault (HTTP {status}).") if status >= 500 else _Nonsense()
