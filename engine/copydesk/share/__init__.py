"""Talking to LinkedIn: its text format, its API and its sign-in."""
