"""Internal: the check between a draft and its reader."""
