"""The checks that need no model, browser or build."""
