"""The course's questions, and everything that checks, prints or runs them.

Each question is written once, in ``sets/``. The solutions are there too, so do not browse it if you
mean to do the exercises.
"""
