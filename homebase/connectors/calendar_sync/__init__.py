"""Keeping the calendar folder in step with a CalDAV server, and copying read-only feeds.

Only `health` and `state` are quick to import. The rest load network libraries, so import them when needed.
"""
