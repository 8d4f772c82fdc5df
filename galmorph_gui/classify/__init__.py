"""Models, their library, inference, and the batch runner with its journal."""
