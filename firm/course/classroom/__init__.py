"""Set an assignment as an nbgrader course, and grade a class. See ``docs/instructors.md``."""
