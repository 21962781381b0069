"""The home as one person may see it."""
