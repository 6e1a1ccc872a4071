"""How people type, with no word that speaks of a subject."""
