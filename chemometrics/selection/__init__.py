"""Choosing the wavelengths that carry the property."""
