import pytest

from doxa.language import speakers


def read(question, *present):
    keys = [speakers.keys(speaker) for speaker in present]
    names = speakers.names_in(question, {key for each in keys for key in each})
    meant = speakers.meant(question, names, keys)
    return [s for s, yes in zip(present, meant, strict=True) if yes], speakers.in_first_person(
        question, names
    )


@pytest.mark.parametrize(
    ("question", "present", "meant", "reworded"),
    [
        ("Is James's car his own?", ["James", "Ana"], ["James"], "Is my car my own?"),
        ("Where is Ana Silva?", ["Ana Silva", "Ana Costa"], ["Ana Silva"], "Where is I?"),
        ("where is ana?", ["Ana", "Bo"], ["Ana"], "where is I?"),
        ("What did agent-2 find?", ["agent-1", "agent-2"], ["agent-2"], "What did I find?"),
        ("Did she mark the exam?", ["Mark", "Ana"], [], None),
        ("谁见过小明", ["小明", "小红"], ["小明"], None),
        ("Which tool does the system use?", ["tool", "system", "user"], [], None),
        ("Can you find my flight?", ["user", "assistant", ""], ["user", ""], None),
        ("What did you suggest?", ["user", "assistant", ""], ["assistant", ""], None),
        ("What did you say about my flight?", ["user", "assistant"], [], None),
    ],
)
def test_who_a_question_is_about(question, present, meant, reworded):
    assert read(question, *present) == (meant, reworded or question)
