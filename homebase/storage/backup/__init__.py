"""Backups: the ZIP format, making one, and the `backups/` folder that keeps them."""
