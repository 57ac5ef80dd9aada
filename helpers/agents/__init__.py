"""The learners, one idea to a file."""
