"""`synergy doctor`: starts every seat, and says what is wrong and how to mend it."""
