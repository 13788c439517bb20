"""Text search: finding a quotation, and texts on one subject."""
