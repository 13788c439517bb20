"""A review on the forge, turned into ordinary entries."""
