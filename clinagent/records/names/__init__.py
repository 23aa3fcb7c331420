"""The one name of a thing that records spell in many ways."""
