"""A third game, which the product knows nothing of."""
