"""The rules of TEAM3."""
