export interface ClassScores {
  label: number;
  precision: number;
  recall: number;
  f1: number;
  /** How many rows truly have this label. */
  support: number;
}

export interface ClassificationScores {
  accuracy: number;
  /** The mean recall of the classes that occur. */
  balanced_accuracy: number;
  /** The unweighted mean over all the labels. */
  macro_f1: number;
  classes: ClassScores[];
  /** Rows are actual labels and columns predicted ones, in the order of `classes`. */
  confusion: number[][];
}

const sum = (values: number[]): number => values.reduce((total, value) => total + value, 0);

/** As in scikit-learn, a share of nothing is 0. */
const share = (part: number, whole: number): number => (whole === 0 ? 0 : part / whole);

/** `labels` holds every value that occurs in `actual` or `predicted`. */
export function scoreClassification(
  actual: ArrayLike<number>,
  predicted: ArrayLike<number>,
  labels: readonly number[],
): ClassificationScores {
  const confusion = labels.map(() => labels.map(() => 0));
  for (let row = 0; row < actual.length; row++)
    confusion[labels.indexOf(actual[row])][labels.indexOf(predicted[row])]++;

  const hits = labels.map((_, place) => confusion[place][place]);
  const classes = labels.map((label, place) => {
    const support = sum(confusion[place]);
    const calls = sum(confusion.map((row) => row[place]));
    const hit = hits[place];
    return {
      label,
      precision: share(hit, calls),
      recall: share(hit, support),
      f1: share(2 * hit, calls + support),
      support,
    };
  });
  const present = classes.filter(({ support }) => support > 0);
  return {
    accuracy: share(sum(hits), actual.length),
    balanced_accuracy: share(sum(present.map(({ recall }) => recall)), present.length),
    macro_f1: share(sum(classes.map(({ f1 }) => f1)), classes.length),
    classes,
    confusion,
  };
}
