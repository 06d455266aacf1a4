"""Dice: what they are, where their faces come from, and exact distributions."""
