"""Putting the builtin site in a folder or on a branch, and serving it."""
