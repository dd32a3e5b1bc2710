"""Files that ship with the application; installed as `nirapp.resources`."""
