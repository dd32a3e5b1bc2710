"""Keeping calibrations right."""
