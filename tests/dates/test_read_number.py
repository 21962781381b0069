import pytest

from homebase.dates import read_number

NUMBERS = {
    0: ["none", "zero", "0"],
    0.5: ["half", "a half", "1/2", "½"],
    1: ["a", "One"],
    1.5: ["1.5", "one and a half", "1 1/2", "1½"],
    2: ["a couple of", "a couple", "a pair of"],
    6: ["half a dozen", "a half dozen", "half-dozen"],
    12: ["12", "twelve", "a dozen", "dozen"],
    18: ["a dozen and a half"],
    21: ["twenty-one", "twenty one"],
    24: ["two dozen", "2 dozen", "a couple of dozen"],
    105: ["a hundred and five"],
    1200: ["1,200", "one thousand two hundred"],
}


@pytest.mark.parametrize(("words", "value"), [(words, key) for key in NUMBERS for words in NUMBERS[key]])
def test_a_number(words, value):
    assert read_number(words) == value


@pytest.mark.parametrize(
    "words", ["", "some", "a few", "two eggs", "one two", "-1", "nan", "inf", "1e9", "1/0"]
)
def test_not_a_number(words):
    assert read_number(words) is None
