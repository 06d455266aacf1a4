"""Fudge and Fate under any house rule, with exact odds."""

__version__ = "0.1.0"
