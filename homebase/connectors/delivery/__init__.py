"""Carrying a message out of the house. `smtp` and `messenger` are imported only when one is used."""
