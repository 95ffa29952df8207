"""YACS with generalization (Gérard and Sigaud 2001)."""
