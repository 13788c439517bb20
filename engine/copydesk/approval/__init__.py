"""The manifest, the stages that follow from it, and the gate."""
