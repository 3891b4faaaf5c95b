"""How memory ages."""
