"""Interview practice: one engine, with a terminal and a notebook in front of it."""
