"""Internal: trials and articles as typed records, parsed by pure functions.

Raw replies become records here and nowhere else. Every field but the id may be absent: an absent
text is "", and an absent number is None, never 0.
"""
