"""Kept here, and not in the package's metadata, which a plain checkout does not have."""

VERSION = "0.1.0"
