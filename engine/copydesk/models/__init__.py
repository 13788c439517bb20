"""The roles that a model or a command can play, and what each is told."""
