"""Synergy as the GUI sees it."""
