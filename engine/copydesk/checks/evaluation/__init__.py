"""Measuring how much the checks catch."""
