"""The rules of play, each a pure function that is handed its dice."""
