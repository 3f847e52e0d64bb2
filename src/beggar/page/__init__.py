"""Pages for a browser. Each is one file, made from `templates/`, and loads nothing from afar."""
