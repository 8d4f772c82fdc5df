"""The Inspect view: one galaxy, outlined, decomposed and classified."""
