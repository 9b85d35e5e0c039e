"""`synergy net`: what a network file is, and whether it is whole."""
