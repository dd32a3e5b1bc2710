"""Near-infrared spectroscopy at the bench."""

__version__ = "0.1.0"
