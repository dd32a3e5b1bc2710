"""Deciding on a lot."""
