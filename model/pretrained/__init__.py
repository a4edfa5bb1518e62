"""Published models, run through our own `attention()`. Only `network` imports `transformers`, which is slow to load."""
