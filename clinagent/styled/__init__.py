"""Internal: prose as styled text, for chat platforms and documents to show literally."""
