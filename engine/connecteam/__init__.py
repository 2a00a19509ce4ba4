"""The rules of Connec'Team."""
