"""`synergy match`: two sides, many games, and what the result is worth."""
