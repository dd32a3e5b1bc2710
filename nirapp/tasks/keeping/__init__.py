"""Keeping the lab: its settings, its list of sessions, and its backups."""
