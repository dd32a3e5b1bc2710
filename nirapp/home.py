"""Where this installation keeps its history, log and preferences."""

import os
from pathlib import Path

PREFERENCES_FILE = "preferences.json"


def default_home() -> Path:
    if home := os.environ.get("NIRAPP_HOME"):
        return Path(home)
    import platformdirs

    return platformdirs.user_data_path("nirapp", appauthor=False)
