"""Loopback stand-ins for the services that ClinAgent talks to."""
