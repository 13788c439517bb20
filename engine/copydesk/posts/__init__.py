"""Posts: their front matter and Markdown, and what each generator means by them."""
