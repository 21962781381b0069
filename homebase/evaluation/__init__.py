"""Headless replay of scenario suites: a model's judgment, measured apart from the gate's enforcement."""
