"""Keeping a calibration and its instrument right."""
