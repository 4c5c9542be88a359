"""What the site adds to lessons that are plain Markdown. ``extension.py`` says in what order."""
