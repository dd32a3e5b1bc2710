"""Who is acting. Every use case that writes a record takes one."""

import getpass
from typing import NamedTuple


class Actor(NamedTuple):
    name: str  # never blank
    pin: str = ""  # given only for what needs a manager

    def __repr__(self) -> str:
        return f"Actor({self.name!r})"

    @classmethod
    def named(cls, operator: str = "") -> "Actor":
        """Return the operator who gave a name, or else whoever is logged in."""
        try:
            return cls(operator.strip() or getpass.getuser() or "unknown")
        except (OSError, KeyError, ImportError):  # an account without a name
            return cls("unknown")
