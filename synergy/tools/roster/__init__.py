"""`synergy roster`: a council chosen by measurement."""
