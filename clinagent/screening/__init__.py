"""Pre-screening: a patient's facts, the trials that may suit, and a verdict on each criterion."""
