"""What a catalogue's row may be flagged for, in plain words."""

FLAGS = {
    "not-a-galaxy": "The catalogue calls it a star or a quasar.",
    "substitute-magnitudes": "These may not be the model magnitudes that the model learnt from.",
    "no-extinction": "No extinction is given, so it may look redder than it is.",
    "out-of-range": "It lies outside the range that the model learnt from.",
    "uncertain": "The model is not sure, so this one deserves a look.",
}
