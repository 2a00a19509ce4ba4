"""`tablehost demo`: synthetic players at a simulated table, heard through the real speech loop."""
