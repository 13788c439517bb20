"""A module for each command. Each parses, calls the engine and prints."""
