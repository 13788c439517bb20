"""Printing for the terminal."""
