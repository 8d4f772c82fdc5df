"""Catalogues of SDSS photometry: their columns, physics, sample cuts and diagram."""

SAME_GALAXY = 3.0  # arcseconds
