"""Spectrometer makers' own files."""
