"""Check, approve and publish a blog that lives in Git."""
