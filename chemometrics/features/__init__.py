"""Predictors that are not spectra: photographs and weather."""
