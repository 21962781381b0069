"""The calendar as a grid of days: one layout, drawn as text for the app and the command, or as a page."""
