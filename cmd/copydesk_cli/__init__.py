"""The `copydesk` command: parse, call the engine, print."""
