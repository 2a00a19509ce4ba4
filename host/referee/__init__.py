"""Rules on the words said after "three", typed or spoken."""
