"""What ``ic_series`` returns for frames. It has a file of its own because it needs pandas."""

from typing import Any

import pandas as pd


class ICSeries(pd.Series):
    """ICs by date, which can be cut into equal folds just as the array of them can."""

    @property
    def _constructor(self) -> type:
        return ICSeries

    def reshape(self, *shape: Any) -> Any:
        return self.to_numpy().reshape(*shape)
