"""Agency: household tasks carried through to the end, and judged by what changed in the home."""

from homebase.evaluation.agency.arms import AgencyItem

__all__ = ["AgencyItem"]
