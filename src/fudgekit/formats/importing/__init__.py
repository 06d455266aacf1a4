"""Importing a character from whatever holds it: typed text, Markdown, a Foundry actor, or our own TOML or JSON."""

from fudgekit.formats.importing.draft import Imported
from fudgekit.formats.importing.sources import import_sheet

__all__ = ["Imported", "import_sheet"]
