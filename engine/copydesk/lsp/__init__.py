"""The language server that `copydesk lsp` runs."""
