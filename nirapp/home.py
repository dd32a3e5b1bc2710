"""The lab's folder, which holds its records, log and preferences."""

import os
from pathlib import Path

PREFERENCES_FILE = "preferences.json"
SESSIONS_FOLDER = "sessions"


def default_home() -> Path:
    if home := os.environ.get("NIRAPP_HOME"):
        return Path(home)
    import platformdirs

    return platformdirs.user_data_path("nirapp", appauthor=False)


def documents_folder() -> Path:
    """Return where exports are suggested, and where release 0.1.0 put new sessions."""
    import platformdirs

    return platformdirs.user_documents_path() / "nirapp"
