"""One thin script per lesson."""
