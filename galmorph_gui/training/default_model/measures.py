"""Figures with their 95% intervals."""

from collections.abc import Callable
from typing import Any

import numpy as np
import pandas as pd
from scipy.stats import binomtest

Figure = dict[str, Any]

_RESAMPLINGS = 500


def share(hits: pd.Series) -> Figure:
    """With Wilson's interval."""
    if not len(hits):  # as when a weak model is uncertain of every galaxy
        return {"value": None, "of": 0}
    interval = binomtest(int(hits.sum()), len(hits)).proportion_ci(method="wilson")
    return _figure(hits.mean(), len(hits), *interval)


def resampled(measure: Callable[[pd.DataFrame], float], rows: pd.DataFrame) -> Figure:
    """With the bootstrap's percentile interval."""
    samples = (rows.sample(frac=1, replace=True, random_state=n) for n in range(_RESAMPLINGS))
    interval = np.percentile([measure(sample) for sample in samples], [2.5, 97.5])
    return _figure(measure(rows), len(rows), *interval)


def _figure(value: float, count: int, *interval: float) -> Figure:
    bounds = [round(float(bound), 3) for bound in interval]
    return {"value": round(float(value), 4), "of": count, "interval_95": bounds}
