"""Sessions, calibrations and tables of samples, and the files that hold them."""
