"""The review desk that `copydesk serve` opens."""
