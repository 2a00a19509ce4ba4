"""The rules of Connec'Team and TEAM3. Pure: no sound, clock, file or English."""
