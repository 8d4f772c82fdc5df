"""The simulator's sliders, as data."""

from dataclasses import replace
from typing import Any, NamedTuple

from galmorph_gui.morphology.scene import Scene


class Knob(NamedTuple):
    field: str  # of Scene
    title: str
    span: tuple[float, float]
    step: float
    form: str
    lesson: str

    @property
    def positions(self) -> tuple[int, int]:
        return round(self.span[0] / self.step), round(self.span[1] / self.step)

    def turned(self, scene: Scene, position: int) -> Scene:
        change: dict[str, Any] = {self.field: round(position * self.step, 6)}
        return replace(scene, **change)


# fmt: off
KNOBS = (
    Knob("index", "Sérsic index", (0.5, 6), 0.1, "{:.1f}",
         "Discs are near 1 and giant ellipticals near 4. A sharper core needs higher orders, so "
         "the q = 0 terms die away more slowly and the rebuilt image rings."),
    Knob("radius", "Radius", (5, 60), 1, "{:.0f} px",
         "Half of the light lies inside it. Moments change with size, which is why real galaxies "
         "are cropped to a common one: tick the box above and try again."),
    Knob("ellipticity", "Ellipticity", (0, 0.9), 0.01, "{:.2f}",
         "A round galaxy has only q = 0 terms. Flattening adds q = ±2, ±4 and so on, but nothing "
         "odd, since an ellipse looks the same after half a turn."),
    Knob("bulge", "Bulge", (0, 1), 0.01, "{:.0%}",
         "A round core, with this much light for each unit in the disc. It adds only to the q = 0 "
         "terms."),
    Knob("arms", "Arms", (1, 6), 1, "{:.0f}",
         "Face-on, m arms add only to q = ±m. An odd number of arms wakes the odd orders, which "
         "are otherwise empty. Arms need an amplitude above 0."),
    Knob("arm_amplitude", "Amplitude", (0, 1), 0.01, "{:.2f}",
         "The contrast of the arms. Their moments grow in proportion, while Z₀⁰ stays put: arms "
         "move light around and add none."),
    Knob("pitch", "Winding", (5, 60), 1, "{:.0f}°",
         "The pitch angle between an arm and a circle. Tight arms cross each radius more often, so "
         "their moments move to higher orders."),
    Knob("inclination", "Inclination", (0, 90), 1, "{:.0f}°",
         "Tilting changes the shape on the sky, so |Z| changes too. The spectra stay correlated, "
         "but they are not the same: see for yourself under Compare."),
    Knob("rotation", "Rotation", (0, 360), 1, "{:.0f}°",
         "A turn by α multiplies each moment by exp(−iqα), so |Z| stands still. What flickers is "
         "the noise, which does not turn with the galaxy."),
    Knob("seeing", "Seeing", (0, 12), 0.1, "{:.1f} px",
         "The width of a star at half its height. Blur wipes out the high orders first, and with "
         "them the arms."),
    Knob("noise", "Noise", (0, 1), 0.01, "{:.2f}",
         "For each pixel, in units of the intensity at the half-light radius. It lays a floor "
         "under every moment, which rises with the order."),
)
# fmt: on
