"""The three-phase evaluation: ask labelled questions, score the answers, and report."""
