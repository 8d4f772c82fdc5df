"""From files to pixels: finding, reading and stretching images."""
