"""The ways in which `copydesk approve` takes its posts."""
