"""Hosting Connec'Team."""
