"""Reaching people on their phones through ntfy, and taking their answers, with no port open at home."""
