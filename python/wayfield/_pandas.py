"""What tells pandas' objects, without importing it."""

import sys
from typing import Any


def is_pandas(value: object, *kinds: str) -> bool:
    """Whether this is of one of these classes. Nothing can be unless pandas has been imported."""
    pandas = sys.modules.get("pandas")
    return pandas is not None and any(isinstance(value, getattr(pandas, kind)) for kind in kinds)


def labels_of(index: Any) -> list[Any] | None:
    """An index as plain values, or None if it only counts from 0."""
    labels: list[Any] = index.tolist()
    return None if labels == list(range(len(labels))) else labels
