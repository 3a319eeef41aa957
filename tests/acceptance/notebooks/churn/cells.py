# %%
import json
import time
import warnings

import numpy as np
import pandas as pd
from churnlib import features
from churnlib.models import Experiment, make_classifier
from sklearn.metrics import confusion_matrix, roc_auc_score
from sklearn.model_selection import StratifiedKFold, train_test_split

warnings.filterwarnings("ignore")
SEED = 11
rng = np.random.default_rng(SEED)

# %%
with open("settings.json") as file:
    settings = json.load(file)
raw = pd.read_csv("data/orders.csv", parse_dates=["ordered_on"])
people = pd.read_csv("data/customers.csv")
print(len(raw), "orders of", raw["customer_id"].nunique(), "customers")

# %%
cutoff = raw["ordered_on"].quantile(0.9)
history = raw[raw["ordered_on"] <= cutoff]
future = raw[raw["ordered_on"] > cutoff]
table = features.per_customer(history, cutoff)
table = table.merge(people, on="customer_id")
table["churned"] = ~table["customer_id"].isin(future["customer_id"])
table["churned"].value_counts(normalize=True)

# %%
NUMERIC = ["orders", "spent", "days_idle", "age"]
CATEGORIES = ["segment", "favourite"]
for column in NUMERIC:
    spread = table[column].quantile([0.05, 0.5, 0.95]).round(1).tolist()
    print(f"{column:10}", spread)
correlations = table[NUMERIC].corrwith(table["churned"].astype(float))
correlations.sort_values()

# %%
X = table[NUMERIC + CATEGORIES]
y = table["churned"].astype(int).to_numpy()
X_train, X_test, y_train, y_test = train_test_split(
    X,
    y,
    test_size=0.25,
    stratify=y,
    random_state=SEED,
)
print(X_train.shape, X_test.shape)


# %%
def report(name, truth, scores, threshold=0.5):
    guesses = scores >= threshold
    matrix = confusion_matrix(truth, guesses)
    area = roc_auc_score(truth, scores)
    print(f"{name:12} AUC {area:.3f}", matrix.ravel().tolist())
    return area


chance = report("chance", y_test, rng.random(len(y_test)))
by_idleness = X_test["days_idle"] / X_test["days_idle"].max()
baseline = report("idleness", y_test, by_idleness.to_numpy())

# %%
candidates = {
    "linear": {"kind": "linear", "strength": 1.0},
    "shrunk": {"kind": "linear", "strength": 0.05},
    "forest": {"kind": "forest", "trees": 30, "depth": 4},
}
folds = StratifiedKFold(n_splits=3, shuffle=True, random_state=SEED)
experiments = []
for name, options in candidates.items():
    classifier = make_classifier(seed=SEED, **options)
    experiments.append(Experiment(name, classifier, NUMERIC, CATEGORIES))
[each.name for each in experiments]

# %%
results = {}
for experiment in experiments:
    started = time.time()
    areas = []
    for fit_rows, check_rows in folds.split(X_train, y_train):
        experiment.fit(X_train.iloc[fit_rows], y_train[fit_rows])
        scores = experiment.scores(X_train.iloc[check_rows])
        areas.append(roc_auc_score(y_train[check_rows], scores))
    results[experiment.name] = np.mean(areas)
    print(experiment.name, np.round(areas, 3), f"{time.time() - started:.1f} s")

# %%
winner = max(experiments, key=lambda each: results[each.name])
winner.fit(X_train, y_train)
final = report(winner.name, y_test, winner.scores(X_test))
print(f"{final - baseline:+.3f} over the baseline, {final - chance:+.3f} over chance")


# %%
def importance(experiment, frame, truth, repeats=3):
    whole = roc_auc_score(truth, experiment.scores(frame))
    losses = {}
    for column in frame.columns:
        drops = []
        for _ in range(repeats):
            shuffled = frame.copy()
            shuffled[column] = rng.permutation(shuffled[column].to_numpy())
            drops.append(whole - roc_auc_score(truth, experiment.scores(shuffled)))
        losses[column] = np.mean(drops)
    return pd.Series(losses).sort_values(ascending=False)


importance(winner, X_test, y_test).round(3)

# %%
thresholds = np.linspace(0.1, 0.9, 9)
test_scores = winner.scores(X_test)
gains = []
for threshold in thresholds:
    contacted = test_scores >= threshold
    saved = (contacted & (y_test == 1)).sum()
    gains.append(40 * saved - 5 * contacted.sum())
print("Best threshold", thresholds[int(np.argmax(gains))], settings["currency"], max(gains))

# %%
at_risk = table.assign(risk=winner.scores(X)).nlargest(settings["report"]["top"], "risk")
at_risk[["customer_id", "segment", "risk"]].to_csv("at_risk.csv", index=False)
at_risk.head()
