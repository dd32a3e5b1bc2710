"""Looking at sessions, and correcting them."""
