"""What a thread shows while its question is being answered: a status, the steps and Stop."""
