"""Characters: their sheets, what they cost, and how they grow."""
