"""Shape statistics, as defined by Rodriguez-Gomez et al. (2019)."""
