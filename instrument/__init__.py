"""Light in, checked spectra out: spectrometers, acquisition and referencing."""
