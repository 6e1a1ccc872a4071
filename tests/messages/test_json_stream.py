import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from textkin.messages import UnreadableInput, json_stream
from textkin.messages.source import Source

SOURCE = Source("a.json", None, 0, 0)
KEYS = st.sampled_from(["a", "messages", "list"])
VALUES = st.recursive(
    st.sampled_from([None, 12345, 1.5e300, '}, {"a"', "é😂\\"]),
    lambda inner: st.lists(inner, max_size=4) | st.dictionaries(KEYS, inner),
)
RECORDS = st.lists(st.dictionaries(KEYS, VALUES, min_size=1), max_size=8)


def parsed(text, size):
    pieces = (text[start : start + size] for start in range(0, len(text), size))
    return json_stream.JsonStream(SOURCE, pieces).document(lambda row: row, under=["list"])


@settings(max_examples=60)
@given(RECORDS, st.integers(1, 90), st.sampled_from([None, 1]), st.floats(0, 1, exclude_max=True))
def test_any_cutting_parses_as_the_whole_does(records, size, indent, share):
    document = {"a": 7, "list": [{"messages": records}], "messages": records}
    text = json.dumps(document, indent=indent)
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(json_stream, "_WINDOW", size)
        assert parsed(text, size) == document
        for broken in (text[: int(share * len(text))], text + "]"):
            with pytest.raises(UnreadableInput, match="cut off or is not valid JSON"):
                parsed(broken, size)


def test_a_fault_far_into_a_file_is_named_by_its_line():
    with pytest.raises(UnreadableInput, match="line 20,001"):
        parsed("[" + '{"a": 1},\n' * 20_000 + '{"a": oops},\n{"a": 1}]', 5000)
