"""Keeping the lab: signing in, settings and backups."""
