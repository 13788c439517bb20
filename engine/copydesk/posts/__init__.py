"""Posts: their paths, front matter, Markdown, addresses and covered files."""
