"""Marking the texts that an application may translate. This package itself speaks English."""


def N_(text: str) -> str:
    """Return the text unchanged. The name is gettext's mark for "translate this later"."""
    return text
