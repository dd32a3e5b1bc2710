"""The oven page."""
