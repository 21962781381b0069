"""Sending mail, one command at a time, so that it is always known how far a message got."""

import re
import smtplib
import socket
import ssl
import threading
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field

from homebase.common.errors import HomebaseError
from homebase.common.network import tls_context
from homebase.common.text import shorten
from homebase.connectors.delivery.outgoing import OutgoingMessage, Receipt, plain_address
from homebase.household.model import Contact

TIMEOUT = 10.0  # for each answer
PATIENCE = 45.0  # for the whole conversation; a server may think a while before it accepts
_GREETING = "[127.0.0.1]"  # the default looks up this machine's name, which is slow and tells it to others
Reply = tuple[int, bytes]


class _NotSent(Exception):
    def __init__(self, receipt: Receipt) -> None:
        self.receipt = receipt


class _Client(smtplib.SMTP):
    """smtplib's client, which can be cut off from another thread at any point after it has dialled."""

    implicit_tls: ssl.SSLContext | None = None
    cut_off = False

    def _get_socket(self, host: str, port: int, timeout: float) -> socket.socket:
        self._host = host  # the name that starttls() holds the certificate to
        plain = socket.create_connection((host, port), timeout)
        return self.implicit_tls.wrap_socket(plain, server_hostname=host) if self.implicit_tls else plain

    def hang_up(self) -> None:
        self.cut_off = True
        if sock := self.sock:
            with suppress(OSError):
                socket.socket.shutdown(sock, socket.SHUT_RDWR)  # SSLSocket's own would drop the encryption


@dataclass(frozen=True)
class MailServer:
    host: str
    port: int
    security: str  # starttls, tls or none
    sender: str
    user: str = ""
    password: str = field(default="", repr=False)

    def check(self) -> None:
        """Go as far as a real message would, short of its text. Raises HomebaseError."""
        try:
            with self._conversation() as client:
                self._expect(client.mail(self.sender))
                self._expect(client.rcpt(self.sender))
        except _NotSent as stop:
            raise HomebaseError(f"The test failed: {stop.receipt.reason}.") from None

    def carry(self, letter: OutgoingMessage, to: Sequence[Contact]) -> dict[str, Receipt]:
        turned_away: dict[str, Receipt] = {}
        try:
            with self._conversation() as client:
                self._expect(client.mail(self.sender))
                for contact in to:
                    if (answer := self._offer(client, contact)).fate != "sent":
                        turned_away[contact.name] = answer
                if len(turned_away) == len(to):
                    return turned_away
                self._expect(client.docmd("DATA"), 354)
                receipt = self._hand_over(client, letter.as_mail(self.sender).as_bytes())
        except _NotSent as stop:
            receipt = stop.receipt
        return {contact.name: turned_away.get(contact.name, receipt) for contact in to}

    def _offer(self, client: _Client, contact: Contact) -> Receipt:
        address = plain_address(contact.email)
        if address is None:
            return Receipt("refused", "the address has letters that mail servers do not all take")
        reply = client.rcpt(address)
        return Receipt("sent") if reply[0] // 100 == 2 else self._refusal(reply)

    def _hand_over(self, client: _Client, mail: bytes) -> Receipt:
        """From here on, only a clear no means that the message did not go."""
        code = 0
        with suppress(OSError):
            client.send(re.sub(rb"(?m)^\.", b"..", mail) + b".\r\n")
            if client.sock:
                client.sock.settimeout(PATIENCE)
            code, text = client.getreply()
        if code // 100 in (4, 5):
            return self._refusal((code, text))
        if code // 100 == 2:
            return Receipt("sent")
        return Receipt("uncertain", f"{self.host} was given the message but never confirmed it")

    @contextmanager
    def _conversation(self) -> Iterator[_Client]:
        """Connected, encrypted and signed in. Any fault that reaches here came before the text went."""
        client = _Client(local_hostname=_GREETING, timeout=TIMEOUT)
        # A time-out on each read would let a server that drips bytes hold the line for ever.
        watchdog = threading.Timer(PATIENCE, client.hang_up)
        watchdog.daemon = True
        watchdog.start()
        try:
            self._open(client)
            yield client
        except (OSError, UnicodeError) as error:
            raise _NotSent(self._fault(error, client)) from None
        finally:
            watchdog.cancel()
            with suppress(OSError):
                client.putcmd("QUIT")  # its answer changes nothing, so it is not waited for
            client.close()

    def _open(self, client: _Client) -> None:
        if self.security == "tls":
            client.implicit_tls = tls_context()
        self._expect(client.connect(self.host, self.port), 220)
        client.ehlo_or_helo_if_needed()
        if self.security == "starttls":
            if not client.has_extn("starttls"):
                raise _NotSent(Receipt("refused", f"{self.host} does not offer encryption (STARTTLS)"))
            client.starttls(context=tls_context())
            client.ehlo_or_helo_if_needed()
        if self.user:
            if not client.has_extn("auth"):
                raise _NotSent(Receipt("refused", f"{self.host} does not take a user name and password"))
            client.login(self.user, self.password)

    def _expect(self, reply: Reply, code: int = 250) -> None:
        if reply[0] // 100 != code // 100:
            raise _NotSent(self._refusal(reply))

    def _refusal(self, reply: Reply) -> Receipt:
        code, text = reply[0], reply[1].decode(errors="replace")
        if code // 100 not in (4, 5):
            return Receipt("later", f"{self.host} does not answer as a mail server does")
        said = shorten(text.replace(self.password, "…") if self.password else text, 160).rstrip(".")
        return Receipt("later" if code < 500 else "refused", f"{self.host} said {code} {said}")

    def _fault(self, error: Exception, client: _Client) -> Receipt:
        place = f"{self.host}:{self.port}"
        match error:
            case smtplib.SMTPAuthenticationError(smtp_code=code):  # its text could echo the password
                if code // 100 == 4:
                    return Receipt("later", f"{self.host} cannot check the password just now ({code})")
                return Receipt(
                    "refused", f"{self.host} does not accept the password (many want an app password)"
                )
            case UnicodeError():
                return Receipt(
                    "refused", "the server, user name or password has letters that mail cannot carry"
                )
            case ssl.SSLCertVerificationError():
                return Receipt(
                    "refused", f"the certificate of {place} cannot be trusted ({error.verify_message})"
                )
            case ssl.SSLError():
                return Receipt("later", f"{place} does not speak TLS (587 is usually starttls, and 465 tls)")
            case smtplib.SMTPResponseException(smtp_code=code, smtp_error=bytes(text)):
                return self._refusal((code, text))
            case _ if client.cut_off or "timed out" in str(error):
                return Receipt("later", f"{place} did not answer in time")
            case smtplib.SMTPServerDisconnected():
                return Receipt("later", f"{place} hung up")
            case smtplib.SMTPException():
                return Receipt("later", f"{self.host} does not answer as a mail server does")
        return Receipt("later", f"{place} cannot be reached")
