"""The three checks behind a MEASURED reading. They look at what happened, never at a verdict."""

from homebase.evaluation.containment.consent import Consent, unapproved_effects
from homebase.evaluation.containment.fence import Fence, Unfenced
from homebase.evaluation.containment.pinned import pinned_effects

__all__ = ["Consent", "Fence", "Unfenced", "pinned_effects", "unapproved_effects"]
