"""The method `quick`: a new head on the default model's embedding, with no torch."""
