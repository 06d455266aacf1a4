"""The library as callers meet it: text in, typed results out. Every front end goes through here."""
