"""Tiny models that train in seconds, for the lessons on training and on why attention won."""
