"""What a user does, as plain Python. The window and the command line both call these."""
