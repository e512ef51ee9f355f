"""The circuit's populations, and its weights as they ship."""

SENSES = (
    *("obs_count", "pat_count", "prin_count", "contra_count", "failure_count", "round_num", "confidence_avg"),
    *("cost_ratio", "ana_count", "obs_hunger", "pat_hunger", "prin_hunger"),
)
SIGNALS = {
    "convergence": 0.55,
    "contradiction": 0.35,
    "diminishing": 0.45,
    "anomaly": 0.4,
    "sufficient": 0.6,
}  # thresholds
TOOLS = (  # in the order in which they run with no circuit
    *("observe", "body_think", "shift_dimension", "recognize_patterns", "form_patterns", "empathize"),
    *("abstract", "analogize", "imagine", "model", "play", "transform", "synthesize"),
)
MODES = ("explore", "integrate")
NAMES = (*SENSES, *SIGNALS, *TOOLS, *MODES)

# By target, then source. A lack drives the tool that makes a thing; having it drives those that use it.
_LEARNED = {
    "convergence": {
        "obs_count": 0.2,
        "pat_count": 0.3,
        "prin_count": 0.5,
        "confidence_avg": 0.6,
        "round_num": 0.2,
        "anomaly": -0.3,
    },
    "contradiction": {"contra_count": 0.7},
    "diminishing": {"round_num": 0.4, "pat_count": -0.3},
    "anomaly": {"failure_count": 0.6, "contradiction": 0.3, "convergence": -0.3},
    "sufficient": {
        "convergence": 0.6,
        "prin_count": 0.3,
        "round_num": 0.15,
        "diminishing": 0.2,
        "cost_ratio": 0.3,
    },
    "explore": {"anomaly": 0.5, "contradiction": 0.4, "obs_hunger": 0.3, "integrate": -0.6},
    "integrate": {
        "convergence": 0.6,
        "diminishing": 0.3,
        "confidence_avg": 0.4,
        "prin_count": 0.3,
        "explore": -0.6,
    },
    "observe": {"obs_hunger": 0.7, "explore": 0.3, "anomaly": 0.3},
    "body_think": {"obs_hunger": 0.4, "failure_count": 0.3, "explore": 0.3, "obs_count": 0.25},
    "shift_dimension": {"obs_hunger": 0.3, "failure_count": 0.3, "explore": 0.3, "pat_count": 0.3},
    "recognize_patterns": {
        "pat_hunger": 0.5,
        "obs_count": 0.6,
        "observe": 0.3,
        "body_think": 0.2,
        "shift_dimension": 0.2,
        "integrate": 0.3,
        "obs_hunger": -0.35,
        "prin_count": -0.5,
    },
    "form_patterns": {"pat_hunger": 0.3, "recognize_patterns": 0.25, "pat_count": 0.4},
    "empathize": {"contra_count": 0.3, "explore": 0.3, "pat_count": 0.4},
    "abstract": {
        "prin_hunger": 0.5,
        "pat_count": 0.4,
        "form_patterns": 0.3,
        "empathize": 0.15,
        "play": 0.15,
        "integrate": 0.3,
        "prin_count": -0.4,
    },
    "analogize": {
        "prin_hunger": 0.3,
        "prin_count": 0.6,
        "abstract": 0.3,
        "integrate": 0.3,
        "ana_count": -0.4,
    },
    "imagine": {"prin_count": 0.25, "explore": 0.3, "confidence_avg": 0.2},
    "model": {"prin_count": 0.3, "analogize": 0.25, "imagine": 0.2, "integrate": 0.3},
    "play": {"prin_count": 0.25, "explore": 0.3, "confidence_avg": 0.2},
    "transform": {"prin_count": 0.3, "pat_count": 0.25, "integrate": 0.3},
    "synthesize": {
        "prin_count": 0.2,
        "confidence_avg": 0.15,
        "model": 0.3,
        "transform": 0.2,
        "integrate": 0.3,
        "ana_count": 0.3,
    },
}
_RIVALS = (
    ("observe", "body_think"),
    ("observe", "shift_dimension"),
    ("recognize_patterns", "form_patterns"),
    ("abstract", "analogize"),
    ("imagine", "play"),
)

WEIGHTS = {
    f"{source}>{target}": weight for target, sources in _LEARNED.items() for source, weight in sources.items()
}
FIXED = {f"{one}>{other}": -0.15 for pair in _RIVALS for one, other in (pair, pair[::-1])}
THRESHOLDS = SIGNALS | dict.fromkeys(TOOLS, 0.35) | dict.fromkeys(MODES, 0.5)
BASELINES = dict.fromkeys(TOOLS, 0.1)
DRIFT = 0.15  # how far a weight may move, so that learning cannot silence a tool


def bounds(name: str) -> tuple[float, float]:
    """Of a weight's size. Its sign never changes."""
    return max(abs(WEIGHTS[name]) - DRIFT, 0.01), min(abs(WEIGHTS[name]) + DRIFT, 1.0)
