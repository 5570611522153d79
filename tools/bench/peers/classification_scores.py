"""scikit-learn's classification metrics for each case on standard input."""

import json
import sys
import warnings

from sklearn import metrics

warnings.simplefilter("ignore")


def score(actual, predicted, labels):
    columns = metrics.precision_recall_fscore_support(actual, predicted, labels=labels)
    return {
        "accuracy": metrics.accuracy_score(actual, predicted),
        "balanced_accuracy": metrics.balanced_accuracy_score(actual, predicted),
        "macro_f1": metrics.f1_score(actual, predicted, labels=labels, average="macro"),
        "classes": [
            {"label": label, "precision": precision, "recall": recall, "f1": f1, "support": int(support)}
            for label, precision, recall, f1, support in zip(labels, *columns)
        ],
        "confusion": metrics.confusion_matrix(actual, predicted, labels=labels).tolist(),
    }


json.dump([score(**case) for case in json.load(sys.stdin)], sys.stdout)
