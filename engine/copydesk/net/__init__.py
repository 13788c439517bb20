"""HTTP: the one client, the address guard, and a server on this machine."""
