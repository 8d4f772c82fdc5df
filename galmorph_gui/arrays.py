"""The array type of every signature; docstrings give shapes."""

from typing import Any

from numpy.typing import NDArray

Array = NDArray[Any]
