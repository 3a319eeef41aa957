from sklearn.base import clone
from sklearn.ensemble import RandomForestClassifier
from sklearn.linear_model import LogisticRegression
from sklearn.pipeline import Pipeline

from . import SEED
from .features import make_encoder


def make_classifier(kind, seed=SEED, strength=1.0, trees=100, depth=None):
    if kind == "linear":
        return LogisticRegression(C=strength, max_iter=500)
    return RandomForestClassifier(trees, max_depth=depth, random_state=seed)


class Experiment:
    def __init__(self, name, classifier, numeric, categories):
        self.name = name
        self.classifier = classifier
        self.columns = (numeric, categories)
        self.pipeline = None

    def fit(self, frame, truth):
        steps = [("encode", make_encoder(*self.columns)), ("classify", clone(self.classifier))]
        self.pipeline = Pipeline(steps).fit(frame, truth)
        return self

    def scores(self, frame):
        return self.pipeline.predict_proba(frame)[:, 1]
