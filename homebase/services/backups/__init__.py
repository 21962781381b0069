"""Backing a home up, and restoring it. `restore` is imported from its own module, when it is needed."""

from homebase.services.backups.backups import Backups

__all__ = ["Backups"]
