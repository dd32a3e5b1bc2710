"""Offline review."""
