"""A small suite over real packages, in which three releases each break one test."""

import numpy as np
import pandas as pd
from sklearn import datasets, linear_model


def test_cast():
    assert np.array([1, 2]).astype(np.float).sum() == 3


def test_append():
    assert len(pd.DataFrame({"a": [1]}).append({"a": 2}, ignore_index=True)) == 2


def test_normalize():
    assert linear_model.LinearRegression(normalize=False).fit([[0], [1]], [0, 2]).coef_[0] > 1


def test_iris():
    assert datasets.load_iris(as_frame=True).frame.shape == (150, 5)


def test_groups():
    assert pd.Series([1, 2, 3]).groupby([0, 0, 1]).sum().tolist() == [3, 3]
