"""Dice notation such as `4dF+2`. Nothing is imported here, so that a roll does not load the odds."""
