"""`synergy engines`: the makers' own releases, checked and proved before they are seated."""
