"""Applying a fitted calibration, with numpy alone."""
