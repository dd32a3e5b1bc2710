"""Measuring: a state machine, the gates that guard it, and the devices it drives."""
