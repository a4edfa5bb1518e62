"""Measuring a translator on a file of sentence pairs."""
