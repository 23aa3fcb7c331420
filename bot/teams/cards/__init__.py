"""Replies as Adaptive Cards."""
