"""The search of a built or live site for what must not be on it, and for what must."""
