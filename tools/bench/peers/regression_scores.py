"""Reference values for the regression scores."""

import json
import sys

import numpy as np
from sklearn import metrics

request = json.load(sys.stdin)
actual, forecast, probability = request["actual"], request["forecast"], request["probability"]
json.dump(
    {
        "mae": metrics.mean_absolute_error(actual, forecast),
        "rmse": metrics.root_mean_squared_error(actual, forecast),
        "r2": metrics.r2_score(actual, forecast),
        "pinball": metrics.mean_pinball_loss(actual, forecast, alpha=probability),
        "quantile": np.quantile(actual, probability),
    },
    sys.stdout,
)
