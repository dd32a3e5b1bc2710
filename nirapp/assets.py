"""Where our icons and translations are."""

from importlib import import_module
from pathlib import Path


def asset(name: str) -> Path:
    return Path(import_module("nirapp.resources").__path__[0], name)
