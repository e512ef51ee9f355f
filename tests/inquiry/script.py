"""A stand-in for a paid model. Its answers depend only on the question."""

import threading

from doxa.inquiry import answers
from doxa.language import llm
from doxa.language.backends import BadAnswer
from doxa.model.errors import Unavailable

TOPICS = ("queues", "caches", "releases")
LAWS = {
    "queues": "Unbounded queues turn overload into outages.",
    "caches": "Caches hide faults until they are emptied.",
    "releases": "Small releases are undone quickly.",
}
TEXTS = [
    f"# Incident {n}\n\nReport {n} blames the {TOPICS[n % 3]} for {n + 10} minutes of trouble."
    for n in range(24)
]


def _of(entries, topic):
    return [each["id"] for each in entries if topic in each["text"].lower()]


def _found(text, based_on=(), **more):
    return {"text": text, "based_on": list(based_on), "confidence": 0.9, **more}


def _each(names, **fields):
    return dict.fromkeys(names.split(), "So it is.") | fields


def _sighting(item):
    line = item["text"].splitlines()[-1]
    return {"text": line, "source": item["id"], "quote": line[:30].rsplit(" ", 1)[0].upper()}


def _check(principle, items):
    topic = next((each for each in TOPICS if each in principle["statement"].lower()), "none")
    own = [each for each in items if topic in each["text"]]
    wrong = [each for each in own if "never" in each["text"]]
    verdict = "contradicted" if wrong else "supported" if own else "not_addressed"
    quotes = {"evidence": list(map(_sighting, own)), "counter_evidence": list(map(_sighting, wrong))}
    return {"id": principle["id"], "verdict": verdict, "accuracy": 0 if wrong else 1, **quotes}


# For each kind of answer, how it is made from the question's data.
SCRIPT = {
    answers.LensAnswer: lambda d: (
        _each("description content_type")
        | {
            name: ["x"]
            for name in ("languages", "topics", "focus_questions", "anomaly_signs", "telling_absences")
        }
    ),
    answers.Observations: lambda d: {
        "observations": [
            _sighting(each) | {"channel": "themes", "confidence": 0.8} for each in d["items"][:60]
        ]
    },
    answers.Patterns: lambda d: {
        "patterns": [
            _found(f"Reports blame {topic}.", _of(d["observations"], topic)[:-1], type="recurring")
            for topic in TOPICS
        ]
    },
    answers.Formed: lambda d: {
        "patterns": [_found("Every part fails.", [each["id"] for each in d["patterns"][:2]])]
    },
    answers.Laws: lambda d: {
        "principles": [_found(law, _of(d["patterns"], topic)) for topic, law in LAWS.items()]
    },
    answers.Analogies: lambda d: {
        "analogies": [
            _found(f"Like dam {n}: {each['text']}", [each["id"]], **_each("mapping prediction breaks_at"))
            for each in d["principles"]
            for n in (1, 2)
        ]
    },
    answers.Trials: lambda d: {
        "verdicts": [
            {"id": id, "verdict": verdict, "explains": _of(d["sample"], topic)}
            for topic, verdict in zip(TOPICS, ("passed", "failed", "untested"), strict=True)
            for id in _of(d["principles"], topic)
        ]
    },
    answers.Hypotheses: lambda d: {
        "hypotheses": [_found("It gets worse.", **_each("mechanism sign_if_true sign_if_false"))]
    },
    answers.Impressions: lambda d: {
        "impressions": [_found("It is brittle.", sense="texture", impression="Dry")]
    },
    answers.Perspectives: lambda d: {
        "perspectives": [_found("Nobody owns it.", **_each("actor sees pressures next_move"))]
    },
    answers.Recasts: lambda d: {
        "changes": [_found(f"Seen anew, with {len(d)} lists.", **_each("before after result"))]
    },
    answers.Discoveries: lambda d: {
        "discoveries": [_found("A dead end.", useful=False, surprise=0.1, **_each("rule_broken effect"))]
    },
    answers.Synthesis: lambda d: {
        "principles": [{"id": each["id"], "text": each["text"], "confidence": 1} for each in d["principles"]],
        "key_insight": "What is hidden grows.",
        "coverage_estimate": 1,
    },
    answers.Pairs: lambda d: {
        "pairs": [
            {"new": a, "old": b, "similarity": 0.9}
            for a in d["new"]
            for b in d["old"]
            if d["new"][a] == d["old"][b]
        ]
    },
    answers.Checks: lambda d: {
        "checks": [_check(each, d["items"]) for each in d["principles"]],
        "unexplained": [_sighting(each) for each in d["items"] if "clocks" in each["text"]],
    },
    answers.Evolutions: lambda d: {
        "changes": [
            *(
                {"action": "drop", "id": each["id"], "reason": "It failed."}
                for each in d["principles"]
                if each["against"]
            ),
            *(
                {
                    "action": "refine",
                    "id": each["id"],
                    "statement": f"Mostly, {each['statement']}",
                    "reason": "Too broad.",
                }
                for each in d["principles"]
                if each["rewrite"]
            ),
            {
                "action": "add",
                "statement": "Clocks drift apart.",
                "based_on": list(d.get("unexplained", ())),
                "reason": "New.",
            },
        ]
    },
    answers.Forecasts: lambda d: {
        "predictions": [
            _each("statement settled_by deadline", principle_id=each["id"], confidence=1)
            for each in d["principles"]
        ]
    },
    # An outcome is a verdict and an action.
    answers.Judgments: lambda d: {
        "judgments": [
            dict(
                zip(("verdict", "action"), each["outcome"].split(), strict=True),
                id=each["id"],
                explanation="So.",
            )
            for each in d["predictions"]
        ]
    },
    answers.Diagnosis: lambda d: {
        "tools": [{"tool": "abstract", "quality": 0.2, "problem": "Vague.", "fix": "prompt"}],
        "quality": 0.5,
        "bottleneck": "abstract",
    },
    answers.Remedies: lambda d: {
        "edits": [
            {"tool": tool, "replace": "Be concrete.", "reason": "Vague."} for tool in ("abstract", "observe")
        ],
        "nudges": [
            {"target": target, "change": change, "reason": "Slow."}
            for target, change in (
                ("obs_hunger>observe", -0.05),
                ("play", 0.1),
                ("model", 0.1),
                ("imagine", 0.9),
                ("x", 0.1),
            )
        ],
    },
    answers.Stresses: lambda d: {
        "verdicts": [
            {"id": f"fix{n}", "verdict": verdict, "reason": "So."}
            for n, verdict in enumerate(("safe", "safe", "risky"), 1)
        ],
        "safe_together": True,
    },
}


def as_agent(step):
    """The answer to a step, whose schema has the fields of its kind."""
    (kind,) = (each for each in SCRIPT if each.model_json_schema() == step.answer_schema)
    return SCRIPT[kind](step.data)


class Scripted:
    """`twist` may change an answer, or return None to be invalid or False to be unreachable."""

    name = "scripted"

    def __init__(self):
        self.asked, self.twist, self.greedy, self._guard = (
            [],
            lambda kind, data, answer: answer,
            False,
            threading.Lock(),
        )

    def ask(self, instructions, data, answer, *, max_tokens=None, timeout=None):
        given = self.twist(answer, data, SCRIPT[answer](data))
        if given is False:
            raise Unavailable("The model is away.")
        with self._guard:
            self.asked.append((answer, instructions, repr(data)))
        size = len(instructions) + len(repr(data))
        for count in llm._counts.get():
            count.add(*(2 * size, 2 * max_tokens) if self.greedy else (size // 4, 100))
        if given is None:
            raise BadAnswer("It was not one JSON object.")
        return answer.model_validate(given)

    def sizes(self):
        return {
            size: llm.Priced(self, price, 5 * price)
            for size, price in (("small", 1), ("medium", 3), ("large", 5))
        }
