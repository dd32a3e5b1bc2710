"""Figures and documents, defined once for the screen and for PDF."""
