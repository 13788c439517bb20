"""Rendering the builtin site."""
