"""Scripts that make the data which Synergy ships."""
