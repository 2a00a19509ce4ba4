"""Hosting TEAM3."""
