"""Helpers that know nothing of posts: text, files, time, limits and YAML."""
