"""Training on catalogues, after Vavilova et al. 2021."""
