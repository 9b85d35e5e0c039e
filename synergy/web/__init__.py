"""`synergy ui`: the front end for a browser on this machine."""
