"""The builtin site, and the proof that a page is live."""
