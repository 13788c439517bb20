"""LinkedIn: its client, sign-in, text format and stand-in."""
