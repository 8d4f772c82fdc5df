"""Catalogues of SDSS photometry: their columns, physics, sample cuts and diagram."""
