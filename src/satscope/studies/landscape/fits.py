"""What is read off the averaged curves: the peak of the complexity, and the frozen limit."""

import numpy as np
import pandas as pd
from scipy.optimize import nnls

from satscope.arrays import Floats
from satscope.tables.schema import TRUSTED

_RESAMPLES, _FEWEST_FORMULAS = 1000, 3
_EXPONENTS = np.geomspace(0.05, 4, 200)
_FIRST_SWEEP = 8  # before it, variables that are free at the start are still being flipped


def peaks(complexity: pd.DataFrame) -> pd.DataFrame:
    """A row a size. The 95% interval resamples seeds, since a seed's formulas are nested."""
    found = []
    for variables, rows in complexity[complexity["status"].isin(TRUSTED)].groupby("variables"):
        table = rows.pivot(index="seed", columns="ratio", values="complexity")
        table = table.dropna(axis="columns", thresh=_FEWEST_FORMULAS)
        if table.empty:
            continue
        ratios, values = table.columns.to_numpy(np.float64), table.to_numpy(np.float64)
        chances = np.full(len(values), 1 / len(values))
        weights = np.random.default_rng(0).multinomial(len(values), chances, _RESAMPLES)
        curves = weights @ np.nan_to_num(values) / np.maximum(1, weights @ np.isfinite(values))
        low, high = np.quantile([_vertex(ratios, curve) for curve in curves], [0.025, 0.975])
        peak = _vertex(ratios, np.nanmean(values, axis=0))
        found.append((variables, peak, low, high, ratios[0] < peak < ratios[-1]))
    return pd.DataFrame(found, columns=["variables", "peak", "peak_low", "peak_high", "inside"])


def _vertex(ratios: Floats, means: Floats) -> float:
    """That of the parabola through the highest point and its neighbours, or else the end."""
    top = int(means.argmax())
    if top in (0, len(means) - 1):
        return float(ratios[top])
    a, b, _ = np.polyfit(ratios[top - 1 : top + 2], means[top - 1 : top + 2], 2)
    return float(-b / (2 * a))


def frozen_limits(frozen: pd.DataFrame) -> pd.DataFrame:
    """Fit limit + amplitude * sweeps^-exponent to the mean curve of each size and ratio.

    A curve gets nulls if it is too short, or if its fit has further to fall than it has fallen.
    """
    found = []
    for (variables, ratio), rows in frozen.groupby(["variables", "ratio"]):
        curve = rows.groupby("sweeps")["frozen"].mean()
        last = rows.loc[rows["sweeps"] == curve.index[-1], "frozen"]
        row = {"variables": variables, "ratio": ratio, "formulas": len(last)}
        row |= {"last": last.mean(), "last_error": last.sem()}
        curve = curve[curve.index >= _FIRST_SWEEP]
        if len(curve) > 3:
            row |= _power_law(curve.index.to_numpy(np.float64), curve.to_numpy(np.float64))
        found.append(row)
    return pd.DataFrame(found)


def _power_law(times: Floats, shares: Floats) -> dict[str, float]:
    if not np.ptp(shares):
        return {"limit": shares[0], "amplitude": 0, "exponent": 0}
    fits = [nnls(np.column_stack((np.ones_like(times), times**-b)), shares) for b in _EXPONENTS]
    best = int(np.argmin([residual for _, residual in fits]))
    limit, amplitude = fits[best][0]
    if shares[-1] - limit > np.ptp(shares):
        return {}
    return {"limit": limit, "amplitude": amplitude, "exponent": _EXPONENTS[best]}
