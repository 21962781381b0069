"""Requests for things that only a person may do, on a screen: rules, people, PINs, imports and backups.

They are fixed phrases, heard before any planner, so that "new rule: orders over $75…" orders nothing.
"""

import re

from homebase.common.text import fold

_LEAD = r"\W*(?:(?:please|ok|hey|(?:can|could) (?:you|i|we)|how (?:do|can) (?:i|we)|i (?:want|need) to)\W+)*"
_RULES = r"(?:house |family )?rules?"
# Contacts are also lenses, and people to call.
_NOT_FOR_A_LIST = r"(?!.*\b(?:(?<!contact )(?<!contacts )list|reminder|task|to-?do|calendar)\b)"
_HINTS = {
    rf"(?:(?:add|make|create|set|write) )?(?:an? )?(?:new )?{_RULES}(?::| -| that |\W*$)"
    rf"|new (?:house |family )?(?:rule\b(?! ?book)|rules for \w+:)"
    rf"|(?:change|edit|remove|delete|show|list|what are)(?: me)? (?:the|our|my|a) {_RULES}\W*$": (
        "House rules are on the Rules screen. An adult writes and signs them there; I never change one."
    ),
    rf"{_NOT_FOR_A_LIST}(?:(?:add|save) .{{0,40}}"
    r"\b(?:as an? (?:new )?contact|to (?:the |my |our )?contacts)\b"
    r"|(?:add|import|create) (?:an? |my |our )?(?:new )?contacts?(?:\W*$| for | from |:))": (
        "Contacts are on the People screen: press a to add one, or i to import a file of them."
    ),
    r"(?:change|reset|set|i forgot) (?:my|our|the|a|\w+'s) pin\W*$": (
        "PINs are set on the People screen: choose the person and press p."
    ),
    r"import (?:\w+ ){0,3}calendar\W*$": (
        "Export it as an .ics file. Then press i on the Calendar screen, or run `homebase calendar import`."
    ),
    r"back ?up(?: everything| (?:the|my|our) (?:home|data)| homebase)\W*$|make a backup\W*$": (
        "Press ctrl+p and choose “Back up the home”, or run `homebase backup`."
    ),
}
_ANY = re.compile(r"rule|contact|pin|calendar|back")


def screen_hint(text: str) -> str | None:
    """Where to go for what `text` asks, if it is not something to ask for in words."""
    said = fold(text)
    if not _ANY.search(said):  # spares most requests the compiling
        return None
    return next((way for asked, way in _HINTS.items() if re.match(f"{_LEAD}(?:{asked})", said)), None)
