"""Getting reference values from the oven."""
