"""The publish route: from the tip of the remote's branch to a verified page and one share."""
