"""How far a calibration can be trusted."""
