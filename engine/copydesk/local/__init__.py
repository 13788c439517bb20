"""The local target: a rehearsal of publishing that never leaves this machine."""
