"""What tells pandas' objects, without importing it."""

import sys
from typing import Any


def is_pandas(value: object, *kinds: str) -> bool:
    """Whether this is of one of these classes. Nothing can be unless pandas has been imported."""
    pandas = sys.modules.get("pandas")
    return pandas is not None and any(isinstance(value, getattr(pandas, kind)) for kind in kinds)


def in_order_of(ids: Any, values: Any) -> Any:
    """A Series that has these texts as its index, in their order. Anything else stays."""
    if not is_pandas(values, "Series") or values.index.inferred_type != "string":
        return values
    names = list(ids)
    return values[names] if values.index.is_unique and set(names) == set(values.index) else values


def labels_of(index: Any) -> list[Any] | None:
    """An index as plain values, or None if it only counts from 0."""
    labels: list[Any] = index.tolist()
    return None if labels == list(range(len(labels))) else labels
