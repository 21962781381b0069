"""Carrying a message out of the house. `smtp` and `messenger` are imported only when one is used."""

from homebase.connectors.delivery.outgoing import Carrier, OutgoingMessage, Receipt, Route

__all__ = ["Carrier", "OutgoingMessage", "Receipt", "Route"]
