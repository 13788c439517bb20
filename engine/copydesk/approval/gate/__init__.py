"""The gate: whether a push may reach the branch that publishes."""
