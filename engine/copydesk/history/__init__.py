"""What happened to a post, and how two of its versions differ."""
