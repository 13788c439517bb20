"""The proof that a page is live with the approved text."""
