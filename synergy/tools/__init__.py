"""The commands. The engine path imports nothing from here."""
