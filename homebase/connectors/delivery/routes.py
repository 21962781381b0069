"""Choosing which connected service, mail or Apprise, carries a message to a contact."""

from functools import partial
from typing import TYPE_CHECKING

from homebase.common.errors import BadInput
from homebase.connectors.connections import Connection, SavedConnections, is_loopback
from homebase.connectors.delivery.outgoing import Route
from homebase.household.model import Contact

if TYPE_CHECKING:
    from homebase.connectors.delivery.messenger import Messenger
    from homebase.connectors.delivery.smtp import MailServer

MAIL, APPRISE = "mail", "apprise"


def route_to(saved: SavedConnections, contact: Contact) -> Route | None:
    """A contact's own Apprise URL comes before mail. Touches neither a secret nor the network."""
    if own := saved.get(APPRISE, contact.name):
        how = f"through {own.settings['service']} (Apprise)"
        return Route(own.settings["id"], how, lambda: messenger_for(saved, own.require_secret()))
    if contact.email and (mail := saved.get(MAIL)):
        return Route(
            MAIL, f"by email from {mail.settings['sender']}", partial(saved_mail_server, saved, mail)
        )
    return None


def saved_mail_server(saved: SavedConnections, mail: Connection) -> "MailServer":
    return mail_server(saved, mail.settings, mail.require_secret() if mail.settings["user"] else "")


def mail_server(saved: SavedConnections, settings: dict[str, str], password: str) -> "MailServer":
    from homebase.connectors.delivery.smtp import MailServer

    host, security = settings["host"], settings["security"]
    saved.require_reachable(host)
    if security == "none" and not is_loopback(host):
        raise BadInput("Mail goes unencrypted only to a server on this machine. Use starttls or tls.")
    return MailServer(host, int(settings["port"]), security, settings["sender"], settings["user"], password)


def messenger_for(saved: SavedConnections, url: str) -> "Messenger":
    from homebase.connectors.delivery.messenger import Messenger  # Apprise takes a third of a second

    messenger = Messenger(url)
    saved.require_reachable(messenger.host or "")
    return messenger
