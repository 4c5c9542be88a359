"""The course's tooling: questions, drills, the classroom and the command line."""
