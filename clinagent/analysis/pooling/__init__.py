"""Internal: the arithmetic of effects and of pooling them. It knows nothing of records."""
