"""`synergy report`: games and their votes as one page."""
