"""Carrying a message out of the house. `smtp` and `messenger` are imported only when one is used."""

from homebase.connectors.delivery.letters import Carrier, Letter, Receipt, Route

__all__ = ["Carrier", "Letter", "Receipt", "Route"]
