"""Generators that turn the project's own text in `corpus/` into training examples."""
