"""Zernike moments at 200 px and order 45, against ZEMO and a dense matrix product."""

import numpy as np
from common import median_seconds
from ZEMO import zemo

from galmorph_gui import zernike_moments
from galmorph_gui.morphology.zernike import unit_disc

random = np.random.default_rng(0)
image, basis = random.random((200, 200)), zemo.zernike_bf(200, 45, 1)
peer = median_seconds(lambda: zemo.zernike_mom(image, basis), 5)
for pixels in (image, image.astype(np.float32)):
    ours = median_seconds(lambda pixels=pixels: zernike_moments(pixels), 300)
    print(f"{pixels.dtype}: {ours * 1e3:.2f} ms; ZEMO {peer * 1e3:.0f} ms; {peer / ours:,.0f}×")

# The peer gets the disc's pixels already gathered, and makes the 552 moments with q ≥ 0.
batch = random.random((512, 200, 200), np.float32)
gathered = np.ascontiguousarray(batch[:, unit_disc(200)])
dense = random.random((gathered.shape[1], 2 * 552), np.float32)
peer = median_seconds(lambda: gathered @ dense, 7) / len(batch)
ours = median_seconds(lambda: zernike_moments(batch), 7) / len(batch)
print(
    f"In a batch: {ours * 1e3:.3f} ms each; dense product {peer * 1e3:.3f} ms; {peer / ours:.1f}×"
)
