"""The record of what was done: the actions and their arguments."""

from homebase.declarations import Planned, Search, Tier

PLANNED = (Planned("log.search", Search, Tier.DO, "look up who did what", "query", reads=True),)
