"""Internal: the three-phase evaluation: ask labelled questions, score the answers, and report."""
