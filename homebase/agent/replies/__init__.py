"""From outcomes back to words."""
