"""What the lesson on real models is built from."""
