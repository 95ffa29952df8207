"""How much each swept setting matters."""
