"""Keeping the calendar folder in step with a CalDAV server, and copying read-only feeds.

Only `status` and `state` are quick to import. The rest load network libraries, so import them when needed.
"""
