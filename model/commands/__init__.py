"""What each command of `python -m model` does, once its arguments are parsed."""
