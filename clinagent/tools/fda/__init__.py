"""The parts of `search_fda`: a label's sections, approvals, and what an answer must hold."""
