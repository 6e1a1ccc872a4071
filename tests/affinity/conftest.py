from pathlib import Path

import pytest

import textkin


@pytest.fixture(scope="session")
def example():
    return Path(__file__).parents[2] / "examples" / "allotment.txt"


@pytest.fixture(scope="session")
def chat(example):
    return textkin.read(example)


@pytest.fixture(scope="session")
def model(chat):
    return textkin.Model.fit(chat)
