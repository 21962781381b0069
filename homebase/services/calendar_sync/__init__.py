"""Keeping the calendar in step with a CalDAV server and with feeds."""
