"""The networks that a post is shared on."""
