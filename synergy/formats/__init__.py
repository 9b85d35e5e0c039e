"""Users' files, read as they have them and written so that none is left half done."""
