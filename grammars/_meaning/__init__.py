"""The trained model of what a sentence means. tools/meaning builds its data."""
