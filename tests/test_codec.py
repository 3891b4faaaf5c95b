import jsonschema
import pytest

from squadmem import codec
from squadmem.errors import SquadmemError
from squadmem.operations.checkpoint import Standpoint
from squadmem.operations.close import Closing, Decision, StamperNote


def test_json_becomes_typed_and_null_counts_as_left_out():
    sent = {
        "status": None,
        "problems": [],
        "decisions": [{"title": "D", "why": None}],
        "stamper": {"body": "b"},
    }
    wanted = Closing(problems=(), decisions=(Decision("D"),), stamper=StamperNote(body="b"))
    assert codec.load(Closing, sent, "the close") == wanted


@pytest.mark.parametrize(
    ("kind", "sent", "cause"),
    [
        (Closing, {"status": "s", "next": ["a"], "stamper": "n"}, None),
        (Closing, {"gotchas": [{"title": "t"}], "stamper": {"type": "user"}}, None),
        (Standpoint, {"complete": True, "blockers": ["a"]}, None),
        (Standpoint, {"complete": "2a"}, None),
        (Closing, {"stauts": "s"}, "unknown key, 'stauts'"),
        (Closing, {"problems": "p"}, "'problems' must be a list"),
        (Closing, {"problems": [1]}, "a list of strings"),
        (Closing, {"journal": True}, "'journal' must be a string"),
        (Closing, {"decisions": [{"title": "t"}, {"why": "w"}]}, "Decision 2 needs a title"),
        (Closing, {"gotchas": ["g"]}, "Gotcha 1 must be a JSON object"),
        (Closing, {"stamper": {"type": "other"}}, "one of session, feedback"),
        (Standpoint, {"complete": 2}, "true or false or a string"),
    ],
)
def test_the_checks_and_the_schema_agree(kind, sent, cause):
    assert jsonschema.Draft202012Validator(codec.schema(kind)).is_valid(sent) == (cause is None)
    if cause:
        with pytest.raises(SquadmemError, match=cause):
            codec.load(kind, sent, "it")
    else:
        assert sent.keys() <= codec.dump(codec.load(kind, sent, "it")).keys()
