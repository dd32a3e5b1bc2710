"""Models from spectra to a property."""
