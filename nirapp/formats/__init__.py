"""Other people's files in, tables out."""
