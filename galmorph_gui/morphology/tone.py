"""Sky level, noise, and the tone curve that makes any image look like a Galaxy Zoo 2 one."""

from dataclasses import dataclass

import cv2
import numpy as np

from galmorph_gui.arrays import Array

# In a survey picture, half of a galaxy's light is brighter than about this share of its peak.
_PICTURE_MIDTONE = 0.35
SHOWN_RANGE = (-0.03, 1.15)  # the tone values that a screen shows as black and white
# The colour of a typical Galaxy Zoo 2 galaxy, as red, green and blue over grey.
TYPICAL_COLOUR = np.array([1.12, 0.98, 0.79])


@dataclass(frozen=True, eq=False)
class Tone:
    """Maps a file's values to 0 at the sky and 1 at the source's peak."""

    sky: Array  # one value per channel
    peak: Array  # height above the sky, per channel
    strength: float  # of the asinh stretch; 0 for pixels that are stretched already

    def apply(self, pixels: Array) -> Array:
        """Stretch brightness and keep colour, as Lupton et al. (2004) do. Gives float32."""
        # Tiled along the row, since numpy is slow to broadcast over a last axis of three.
        rows = pixels.reshape(len(pixels), -1)
        repeats = rows.shape[1] // len(self.sky)
        precision = np.result_type(pixels, np.float32)
        sky, peak = (np.tile(part.astype(precision), repeats) for part in (self.sky, self.peak))
        scaled: Array = rows.astype(precision)
        scaled -= sky
        scaled /= peak
        if pixels.dtype != np.uint8:
            scaled = np.clip(scaled, -1e6, 1e6).astype(np.float32, copy=False)
        scaled = scaled.reshape(pixels.shape)
        if self.strength == 0:
            return scaled
        if scaled.ndim == 2:
            return stretch(scaled, self.strength)
        level = np.maximum(cv2.cvtColor(scaled, cv2.COLOR_RGB2GRAY), 1e-6)
        gain = stretch(level, self.strength) / level
        return cv2.multiply(scaled, cv2.merge([gain] * 3))


def stretch(values: Array, strength: float) -> Array:
    """An asinh curve through 0 and 1."""
    if strength == 0:
        return values
    stretched: Array = np.arcsinh(values * strength) / float(np.arcsinh(strength))
    return stretched


def stretch_strength(light: Array, noise: float) -> float:
    """How hard to stretch a source with these pixel values, in units of its peak.

    The light decides, not the file format: linear data hold most of it far below the peak.
    """
    ascending = np.sort(light)
    cumulative = np.cumsum(ascending)
    midtone = float(ascending[np.searchsorted(cumulative, cumulative[-1] / 2)])
    wanted = 3 / midtone - 3 / _PICTURE_MIDTONE
    return max(0.0, min(wanted, 0.1 / noise, 300))


def sky_tilt(smooth: Array) -> Array | None:
    """The plane through zero at the centre that moonlight or a star's halo adds to the sky.

    It counts only if it explains most of what varies around the frame's rim, as a neighbour at
    one edge, or a galaxy that fills the frame, does not; and if it does not tilt a level sky, as
    a strip of overscan would have it do.
    """
    y, x = (np.linspace(-1, 1, side) for side in smooth.shape)
    top, bottom, left, right = smooth[1], smooth[-2], smooth[:, 1], smooth[:, -2]
    if min(map(np.ptp, (top, bottom, left, right))) == 0:  # padding, not sky
        return None
    down, across = _quantiles(bottom - top, 0.5)[0] / 2, _quantiles(right - left, 0.5)[0] / 2
    plane: Array = down * y[:, None] + across * x
    level = smooth - plane
    before, after = (
        _quantiles(np.concatenate([each[1], each[-2], each[:, 1], each[:, -2]]), 0.2, 0.8)
        for each in (smooth, level)
    )
    if after[1] - after[0] >= 0.6 * (before[1] - before[0]):
        return None
    before, after = (_quantiles(each.ravel()[::7], 0.2, 0.5) for each in (smooth, level))
    return plane if after[1] - after[0] < 3 * (before[1] - before[0]) else None


def sky_and_noise(smooth: Array) -> tuple[Array, float]:
    """Which pixels of a smoothed grey image are sky, and their standard deviation.

    The noise comes from small scales, so a galaxy that fills the frame does not inflate it.
    """
    ripple = np.abs(smooth - cv2.GaussianBlur(smooth, (0, 0), 2.5))
    # Padding and clipped black have no noise, and say nothing of it.
    varies = cv2.morphologyEx(smooth, cv2.MORPH_GRADIENT, np.ones((3, 3))) > 0
    if varies.mean() < 0.3:  # a source on a noiseless sky
        varies[:] = True
    floor, middle = _quantiles(smooth[varies], 0.15, 0.5)
    typical_ripple = _quantiles(ripple[varies & (smooth <= middle)], 0.5)[0]
    noise = max(2.2 * typical_ripple, 1e-5 * float(np.ptp(smooth)))
    return varies & (np.abs(smooth - floor - noise) <= 2.5 * noise), noise


def _quantiles(values: Array, *shares: float) -> list[float]:
    ranks = [int(share * values.size) for share in shares]
    return [float(value) for value in np.sort(values)[ranks]]
