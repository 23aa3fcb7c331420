"""What a bot needs on any chat platform. `platform.py` says what a platform supplies."""
