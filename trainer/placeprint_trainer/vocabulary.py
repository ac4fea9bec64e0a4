"""What a model knows of descriptors in general: the projection, codebook and background."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from placeprint_trainer.engine import Projected, Projector, References


@dataclass(frozen=True)
class Vocabulary:
    projection: NDArray[np.int16]
    """(48, 128)"""
    offset: NDArray[np.int32]
    """(48,)"""
    codebook: Projected
    background: Projected

    def projector(self) -> Projector:
        return Projector(self.projection, self.offset)

    def words(self) -> References:
        return References(self.codebook, len(self.codebook))
