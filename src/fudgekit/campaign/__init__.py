"""A campaign as a log of facts: its commands, its state, who may see what, and the file that keeps it."""
