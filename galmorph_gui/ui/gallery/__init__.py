"""The Gallery view: many galaxies, to filter, review and label."""
