import matplotlib
import pytest

import helpers

matplotlib.use("agg")


@pytest.fixture(scope="session")
def minutes():
    return helpers.load_sample("NVDA", "1m")


@pytest.fixture(scope="session")
def days():
    return helpers.load_sample("AAPL").loc["2014-01-02":"2018-01-02"]
