"""Reaching one contact through Apprise: Signal, Telegram, SMS gateways and the rest."""

import logging
import os
import re
import ssl
from collections.abc import Sequence
from pathlib import Path

import apprise
import certifi

from homebase.common.errors import BadInput
from homebase.connectors.delivery.outgoing import OutgoingMessage, Receipt
from homebase.household.model import Contact

TIMEOUT = 30.0
# In other schemes the "host" may be a token, and the request goes to the service's own address.
_WEBHOOKS = {"json", "jsons", "form", "forms", "xml", "xmls"}
_NEVER_CONNECTED = re.compile("NewConnectionError|NameResolutionError|ConnectTimeoutError|CERTIFICATE_VERIFY")

_log = logging.getLogger("apprise")
_log.setLevel(logging.DEBUG)  # only there does it say why a connection failed
_log.propagate = False  # and it names the URL, which is the secret


def _trust_the_system(service: apprise.NotifyBase) -> None:
    """Apprise takes no TLS context, so files of authorities must do. Left alone, it uses certifi's."""
    paths = ssl.get_default_verify_paths()
    chosen = os.environ.keys() & {"REQUESTS_CA_BUNDLE", "CURL_CA_BUNDLE"}
    if paths.cafile is None:  # as in python.org's macOS build; Apprise's mail plugin reads only this
        os.environ["SSL_CERT_FILE"] = certifi.where()
    elif service.verify_certificate and not chosen and Path(paths.openssl_cafile).is_file():
        # It is handed to requests, which also takes a file.
        service.verify_certificate = paths.openssl_cafile  # type: ignore[assignment]


class Messenger:
    def __init__(self, url: str) -> None:
        service = apprise.Apprise.instantiate(url)
        if service is None:
            raise BadInput("That is not a URL that Apprise knows, like tgram://BOT_TOKEN/CHAT_ID.")
        # Whatever the URL asks: a blind retry could send twice, and "optional" calls a failure a success.
        service.retry, service.optional = 0, False
        if service.overflow_mode is apprise.OverflowMode.UPSTREAM:
            service.overflow_mode = apprise.OverflowMode.SPLIT  # or a long message could be cut unseen
        _trust_the_system(service)
        self._service, self.name = service, str(service.service_name)
        # Where the request goes, if the URL alone settles that.
        self.host = service.host.strip("[]") if url.partition("://")[0].lower() in _WEBHOOKS else None
        if self.host:
            service.redirects = False

    def carry(self, letter: OutgoingMessage, to: Sequence[Contact]) -> dict[str, Receipt]:
        return {contact.name: self.send(letter.text) for contact in to}

    def send(self, text: str) -> Receipt:
        sender = apprise.Apprise()
        sender.add(self._service)
        result = sender.notify(text, body_format="text", timeout=TIMEOUT, log_level=logging.DEBUG)
        if result.status is apprise.AppriseResultStatus.SUCCESS:
            return Receipt("sent")
        if result.status is apprise.AppriseResultStatus.NOMATCH:
            return Receipt("refused", f"{self.name} needs a package that is not installed")
        if result.status is apprise.AppriseResultStatus.FAILURE and (receipt := self._not_sent(result)):
            return receipt
        return Receipt("uncertain", f"{self.name} did not confirm it")

    def _not_sent(self, result: apprise.AppriseResult) -> Receipt | None:
        """Apprise says only that it failed. Its log is the one witness that nothing went."""
        entries = list(result.logs())
        if any(entry.level == "INFO" and entry.message.startswith("Sent") for entry in entries):
            return None  # a part of it did go
        faults = [entry.message for entry in entries if entry.message.startswith("Socket Exception")]
        warnings = "\n".join(entry.message for entry in entries if entry.level == "WARNING")
        statuses = {int(status) for status in re.findall(r"error=(\d{3})\b", warnings)}
        if faults and not statuses and all(map(_NEVER_CONNECTED.search, faults)):
            return Receipt("later", f"{self.name} cannot be reached")
        if statuses and not faults and all(status // 100 == 4 for status in statuses):
            reason = f"{self.name} turned it away with HTTP error {min(statuses)}"
            return Receipt("later" if statuses == {429} else "refused", reason)
        return None
