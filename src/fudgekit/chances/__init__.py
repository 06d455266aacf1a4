"""Exact chances, found by running the rules on every face."""
