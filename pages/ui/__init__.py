"""What lessons are built from."""

from model import heap

heap.tune()  # Before torch and the tokenizer start their threads.
