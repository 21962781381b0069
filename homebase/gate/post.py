"""Connecting mail and Apprise, and choosing which of them carries a message to a contact."""

import secrets
from functools import partial
from typing import TYPE_CHECKING

from homebase.common.errors import BadInput, HomebaseError
from homebase.connectors.delivery import Route
from homebase.connectors.delivery.outgoing import plain_address
from homebase.gate.connections import Connection, Connections, is_loopback
from homebase.gate.context import HomeContext
from homebase.household.model import Contact
from homebase.household.names import candidates

if TYPE_CHECKING:
    from homebase.connectors.delivery.messenger import Messenger
    from homebase.connectors.delivery.smtp import MailServer

MAIL, APPRISE = "mail", "apprise"
PORTS = {"starttls": 587, "tls": 465, "none": 25}


class Post:
    def __init__(self, context: HomeContext) -> None:
        self._context, self._connections = context, Connections(context)

    def route_to(self, contact: Contact) -> Route | None:
        """A contact's own Apprise URL comes before mail. Touches neither a secret nor the network."""
        if own := self._connections.get(APPRISE, contact.name):
            how = f"through {own.settings['service']} (Apprise)"
            return Route(own.settings["id"], how, lambda: self._messenger(own.require_secret()))
        if contact.email and (mail := self._connections.get(MAIL)):
            return Route(MAIL, f"by email from {mail.settings['sender']}", partial(self._saved_server, mail))
        return None

    def connect_mail(
        self,
        host: str,
        sender: str,
        by: str | None,
        *,
        port: int | None = None,
        security: str | None = None,
        user: str = "",
        password: str = "",
    ) -> Connection:
        """Saved only once the server has accepted the password and the sender. No mail is sent."""
        self._context.require_adult(by, "connect mail")
        security = security or ("tls" if port == PORTS["tls"] else "starttls")
        if security not in PORTS:
            raise BadInput(f"The security is one of: {', '.join(PORTS)}.")
        if not host or set(host) & set("/@ ") or not 0 < (port or 1) < 65536:
            raise BadInput("Give the server’s name alone, like smtp.gmail.com, and a port like 587.")
        address = plain_address(sender)
        if address is None or set(sender) & set('<>,;" \r\n') or sender.endswith("@"):
            raise BadInput(f"{sender!r} is not an email address like home@example.org.")
        settings = {"host": host, "port": str(port or PORTS[security]), "security": security}
        settings |= {"sender": address, "user": user}
        self._server(settings, password).check()
        return self._connections.put(MAIL, "", settings, password if user else None, by)

    def connect_apprise(self, name: str, url: str, by: str | None, *, test: bool = True) -> Connection:
        """With `test`, saved only once the service has taken a short greeting for the contact."""
        adult, contact = self._context.require_adult(by, "connect Apprise"), self.contact(name)
        messenger = self._messenger(url)
        if test:
            self._connections.require_may_test()
            receipt = messenger.send(f"A test from Homebase: {adult}’s household can now reach you here.")
            if receipt.fate != "sent":
                raise HomebaseError(f"The test failed, so nothing was saved: {receipt.reason}.")
        # A yes was for the old URL. The new id changes each preview that leads here.
        settings = {"service": messenger.name, "id": secrets.token_hex(4)}
        return self._connections.put(APPRISE, contact, settings, url, adult)

    def contact(self, name: str) -> str:
        """The name as `household.yaml` spells it. Raises BadInput for a member or a stranger."""
        household = self._context.signed.household()
        found = candidates(household, name, None, typos=False)
        if len(found) != 1:
            raise BadInput(f"There is no one contact called {name!r}. `homebase people` lists everyone.")
        if household.member(found[0]):
            raise BadInput(f"{found[0]} is in the household. Use `homebase connect phone` to reach them.")
        return found[0]

    def check(self, connection: Connection) -> None:
        """Raises HomebaseError unless it could be used now, as far as can be told without sending."""
        if connection.kind == MAIL:
            self._saved_server(connection).check()
        else:
            self._messenger(connection.require_secret())

    def _saved_server(self, mail: Connection) -> "MailServer":
        return self._server(mail.settings, mail.require_secret() if mail.settings["user"] else "")

    def _server(self, settings: dict[str, str], password: str) -> "MailServer":
        from homebase.connectors.delivery.smtp import MailServer

        host, security = settings["host"], settings["security"]
        self._connections.require_reachable(host)
        if security == "none" and not is_loopback(host):
            raise BadInput("Mail goes unencrypted only to a server on this machine. Use starttls or tls.")
        return MailServer(
            host, int(settings["port"]), security, settings["sender"], settings["user"], password
        )

    def _messenger(self, url: str) -> "Messenger":
        from homebase.connectors.delivery.messenger import Messenger  # Apprise takes a third of a second

        messenger = Messenger(url)
        self._connections.require_reachable(messenger.host or "")
        return messenger
