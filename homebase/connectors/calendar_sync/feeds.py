"""Downloading a feed, and keeping its copy. Its address is a secret, so no message or log may hold it."""

import logging
import time
from collections import defaultdict
from dataclasses import dataclass

import httpx

from homebase.common.disk.encodings import NotText, decode_folded
from homebase.common.limits import MB
from homebase.common.network import tls_context
from homebase.common.text import capitalised, counted
from homebase.connectors.calendar_sync import network
from homebase.connectors.calendar_sync.network import Reachable, ServerFault
from homebase.storage.calendar import CalendarFolder
from homebase.storage.calendar.blocks import Fault, check_size
from homebase.storage.calendar.documents import Document, read_document, write_document
from homebase.storage.calendar.entries import Entry

MOST_BYTES = 20 * MB

_NOT_A_CALENDAR = "What came was not a calendar. Check that the address is the one for iCal or .ics."
# Some Microsoft 365 tenants answer 500 unless this begins as a browser's does.
_USER_AGENT = "Mozilla/5.0 (X11; Linux x86_64) Chrome/139.0.0.0 Homebase"
_VALIDATORS = {"ETag": "If-None-Match", "Last-Modified": "If-Modified-Since"}

for _name in ("httpx", "httpcore"):  # they would log each address
    logging.getLogger(_name).setLevel(logging.WARNING)


@dataclass(frozen=True)
class Download:
    document: Document
    validators: dict[str, str]


@dataclass(frozen=True)
class Copy:
    text: str
    change: str  # how it differs from the last, in words


def download(
    address: str, validators: dict[str, str], calendar: CalendarFolder, reachable: Reachable
) -> Download | None:
    """None means that the feed has not changed since `validators` were given."""
    url = network.web_address(address)
    reachable(url)
    try:
        answer = network.in_time(lambda: _get(url, validators, reachable))
    except httpx.TimeoutException:
        raise ServerFault(network.TOO_SLOW) from None
    except (httpx.HTTPError, httpx.InvalidURL, ValueError) as error:
        raise network.unreachable(error) from None
    if answer is None:
        return None
    try:
        check_size(text := decode_folded(answer[0]))
    except NotText:
        raise ServerFault(_NOT_A_CALENDAR) from None
    except Fault as fault:
        raise ServerFault(f"{capitalised(str(fault))}.") from None
    document = read_document(text, calendar.zone)
    if not document.is_calendar:
        raise ServerFault(_NOT_A_CALENDAR)
    if text.upper().count("END:VCALENDAR") < max(text.upper().count("BEGIN:VCALENDAR"), 1):
        raise ServerFault("Only part of the calendar came.")
    return Download(document, answer[1])


def _get(url: str, validators: dict[str, str], reachable: Reachable) -> tuple[bytes, dict[str, str]] | None:
    ends = time.monotonic() + network.DEADLINE
    client = httpx.Client(
        headers={"User-Agent": _USER_AGENT, "Accept": "text/calendar, */*", **validators},
        timeout=network.SILENCE,
        follow_redirects=True,
        max_redirects=5,
        verify=tls_context(),
        trust_env=not network.is_nearby(url),  # no proxy for this machine
        event_hooks={"request": [lambda request: reachable(str(request.url))]},  # each redirect too
    )
    with client, client.stream("GET", url) as response:
        if response.status_code == 304 and validators:
            return None
        if response.status_code != 200:
            gone = response.status_code in (401, 403, 404, 410)
            advice = " Its address may have changed: subscribe again." if gone else ""
            raise ServerFault(f"The server answered HTTP {response.status_code}.{advice}")
        body = bytearray()
        for chunk in response.iter_bytes():  # unpacked, so that a small gzip cannot hide a large feed
            body += chunk
            if len(body) > MOST_BYTES:
                raise ServerFault(f"It is larger than the limit of {MOST_BYTES // MB} MB.")
            if time.monotonic() > ends:
                raise ServerFault(network.TOO_SLOW)
        headers = response.headers
        return bytes(body), {ask: headers[given] for given, ask in _VALIDATORS.items() if given in headers}


def new_copy(calendar: CalendarFolder, feed: str, document: Document) -> Copy | None:
    """What should replace the feed's copy, if a person would see a difference."""
    index, offered = calendar.feeds.indexes().get(feed), document.by_uid
    if index and document.has_messages and not offered:  # a cancellation is only suggested
        return None
    old: dict[object, list[Entry]] = defaultdict(list)
    for entry in index.entries() if index else []:
        old[entry.meaning()].append(entry)
    entries, new = [], []
    for entry in offered.values():
        # Many feeds stamp every event afresh for each download, and some give it a new UID too.
        if same := old[entry.meaning()]:
            known = same.pop()
            entries.append(entry if known.uid in offered else known)
        else:
            new.append(entry)
    gone = [entry for same in old.values() for entry in same]
    if index and not (new or gone):
        return None
    text = "".join(write_document([entry], known_zones=False) for entry in entries + new)
    changed = len({entry.uid for entry in new} & {entry.uid for entry in gone})
    counts = {"added": len(new) - changed, "changed": changed, "removed": len(gone) - changed}
    said = ", ".join(f"{counted(count, 'event')} {verb}" for verb, count in counts.items() if count)
    return Copy(text, f"The feed “{feed}”: {said or 'no events yet'}.")
