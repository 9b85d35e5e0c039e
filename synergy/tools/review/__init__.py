"""`synergy review`: the council goes over the user's games."""
