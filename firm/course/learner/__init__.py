"""A learner's own copy of the course: starting it, seeing how far it has come, and carrying it."""
