"""The course itself: the command, the lesson build and the exercise checks."""
