"""Training of `galmorph`, the default model. Run it with `python -m`."""
