"""Arrays in, arrays out: segmentation, cutouts, Zernike moments and simulated galaxies."""
