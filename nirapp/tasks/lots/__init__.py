"""Deciding on a lot, and certifying it."""
