"""The check between a draft and its reader."""
