"""The record, on the remote, of what was written, verified and attempted."""
