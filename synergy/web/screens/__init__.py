"""The routes of each screen."""
