"""An upper bound on a 0-1 program, from a first-order method on its linear relaxation.

A bound is needed only to the nearest whole number. Any prices for the rows give a valid one, and a
few hundred cheap steps bring it close, where the simplex method must go all the way.
"""

import numpy as np

from fairseq_drs.scoring.sparse import Sparse

STEPS = 100  # Between restarts.
_PRIMAL_WEIGHT = 0.5


class Relaxation:
    """Maximise gains @ x, with rows @ x <= limits and least <= x <= 1. Entries are 1 or -1."""

    def __init__(
        self, rows: Sparse, limits: np.ndarray, gains: np.ndarray, least: np.ndarray
    ) -> None:
        self._rows, self._columns = rows, rows.transposed
        self._limits, self._gains, self._least = limits, gains, least
        # The step sizes of Pock and Chambolle (2011).
        in_column, in_row = (m.row_sizes.clip(1) for m in (self._columns, rows))
        self._value_step = _PRIMAL_WEIGHT / in_column
        self._price_step = 1 / _PRIMAL_WEIGHT / in_row

    def improve(self, values: np.ndarray, prices: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """Primal-dual steps, reflected and drawn back to their start (Lu and Yang, 2024)."""
        x, y = values, prices
        for step in range(1, STEPS + 1):
            new_x = x + self._value_step * (self._gains - self._columns @ y)
            np.minimum(np.maximum(new_x, self._least, out=new_x), 1, out=new_x)
            reflected = 2 * new_x - x
            new_y = np.maximum(y + self._price_step * (self._rows @ reflected - self._limits), 0)
            share = step / (step + 1)
            x = values + share * (reflected - values)
            y = prices + share * (2 * new_y - y - prices)
        return new_x, new_y

    def bound(self, prices: np.ndarray) -> tuple[float, np.ndarray]:
        """The upper bound that these dual prices prove, and each column's reduced gain."""
        net = self._gains - self._columns @ prices
        return float((self._limits * prices).sum() + np.maximum(net, net * self._least).sum()), net
