"""The live table: routes, templates and static files."""
