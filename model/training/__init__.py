"""Training the translator from a file of sentence pairs."""
