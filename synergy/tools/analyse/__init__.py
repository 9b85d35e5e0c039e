"""`synergy analyse`: one position in depth, or a test suite."""
