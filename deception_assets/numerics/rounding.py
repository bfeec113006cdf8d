"""Fitted arrays as they are stored."""

from typing import Any

import numpy as np


def rounded(values: np.ndarray, digits: int = 6) -> Any:
    """Round for JSON. Weights that decay to almost nothing would also make the processor crawl."""
    return values.astype(float).round(digits).tolist()
