"""The drawn routes."""
