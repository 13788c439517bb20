"""What a post is checked for before a person approves it."""
