"""Resolving requests about the calendar."""
