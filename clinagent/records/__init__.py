"""Trials and articles as typed records, parsed by pure functions."""
