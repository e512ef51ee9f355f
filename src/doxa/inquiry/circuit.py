"""Thirty-two populations whose rates choose the next tool, and whose weights learn how the tools fare."""

from collections.abc import Mapping, Sequence

import numpy as np
from numpy.typing import NDArray
from pydantic import BaseModel, Field

from doxa.inquiry import wiring
from doxa.inquiry.wiring import MODES, NAMES, SENSES, SIGNALS, TOOLS
from doxa.model.inquiry import Circuit

DT, TICKS = 0.3, 5
_AT = {name: place for place, name in enumerate(NAMES)}

Array = NDArray[np.float64]


def _vector(values: Mapping[str, float]) -> Array:
    return np.array([values.get(name, 0.0) for name in NAMES])


def _groups(sense: float, signal: float, tool: float, mode: float) -> Array:
    return np.repeat([sense, signal, tool, mode], list(map(len, (SENSES, SIGNALS, TOOLS, MODES)))).astype(
        float
    )


def _cell(name: str) -> tuple[int, int]:
    source, target = name.split(">")
    return _AT[target], _AT[source]


def _matrix(weights: Mapping[str, float]) -> Array:
    found = np.zeros((len(NAMES), len(NAMES)))
    for name, weight in weights.items():
        found[_cell(name)] = weight
    return found


_TAU, _REFRACTORY = _groups(1, 1.2, 0.8, 3.0), _groups(0, 0.5, 0.2, 1.0)
_SIGNAL, _TOOL, _INNER = _groups(0, 1, 0, 0), _groups(0, 0, 1, 0), _groups(0, 1, 1, 1) > 0
_SIGN, _FIXED = np.sign(_matrix(wiring.WEIGHTS)), _matrix(wiring.FIXED)
_LOW, _HIGH = (_matrix({name: wiring.bounds(name)[end] for name in wiring.WEIGHTS}) for end in (0, 1))


def shipped(domain: str) -> Circuit:
    return Circuit(
        domain=domain, weights=wiring.WEIGHTS, thresholds=wiring.THRESHOLDS, baselines=wiring.BASELINES
    )


def _each(value: float) -> list[float]:
    return [value] * len(NAMES)


class Brain(BaseModel):
    """A circuit at work. Its noise follows from the seed and the tick, so it has no other random state."""

    learned: Circuit
    seed: int = 0
    ablated: list[str] = Field(default_factory=list)
    tick: int = 0
    rates: list[float] = Field(default_factory=lambda: _each(0.0))
    timers: list[float] = Field(default_factory=lambda: _each(0.0))
    fired_at: list[float] = Field(default_factory=lambda: _each(-99.0))
    dopamine: float = 0.0
    arousal: float = 0.5
    plasticity: float = 0.5

    def rate(self, name: str) -> float:
        return self.rates[_AT[name]]

    def has_fired(self, name: str) -> bool:
        """In the last step."""
        return self.fired_at[_AT[name]] > self.tick - TICKS

    def shown(self) -> dict[str, float]:
        return {name: round(self.rate(name), 3) for name in NAMES[len(SENSES) :]}

    def inputs(self, tool: str) -> dict[str, float]:
        """The three that weigh most."""
        weights = {source: self.learned.weights.get(f"{source}>{tool}") for source in NAMES}
        drives = {
            source: round(weight * self.rate(source), 3) for source, weight in weights.items() if weight
        }
        return dict(sorted(drives.items(), key=lambda each: -abs(each[1]))[:3])

    def step(self, senses: Mapping[str, float]) -> None:
        learned, given = self.learned, np.clip(_vector(senses), 0, 1)
        sizes, thresholds = (
            np.abs(_matrix(learned.weights)),
            _vector(dict.fromkeys(SENSES, 0.1) | learned.thresholds),
        )
        baselines = _vector(dict.fromkeys(MODES, 0.3) | learned.baselines)
        base = np.array(
            [0.05 - 0.047 * learned.success[name] if name in learned.success else 0.01 for name in NAMES]
        )
        rates, timers, fired_at = map(np.array, (self.rates, self.timers, self.fired_at))
        chance = np.random.default_rng([self.seed, self.tick])
        for _ in range(TICKS):
            self.tick += 1
            self._hold()
            rates = np.where(_INNER, rates, given)
            gain = (
                0.8
                + 0.4 * self.arousal
                + 0.2 * max(self.dopamine, 0) * _TOOL
                + 0.15 * self.plasticity * _SIGNAL
            )
            noise = chance.normal(
                0, 0.02 * (1 + 0.5 * self.arousal) * (1 - 0.3 * self.plasticity), len(NAMES)
            )
            drive = (sizes * _SIGN + _FIXED) @ rates * gain + noise
            resting = timers > 0
            moved = np.where(resting, rates * (1 - 0.3 * DT), rates + DT * (baselines - rates + drive) / _TAU)
            rates = np.where(_INNER, np.clip(moved, 0, 1), given)
            fired = ~resting & (rates >= thresholds)
            timers = np.where(fired, _REFRACTORY, np.maximum(timers - DT, 0))
            fired_at[fired] = self.tick
            if "stdp" not in self.ablated:
                sizes += (
                    self._timing(fired, self.tick - fired_at)
                    * (base * (1 + abs(self.dopamine) * self.plasticity))[:, None]
                )
            if "homeostasis" not in self.ablated and self.tick % 5 == 0:
                error = np.where(_INNER & (np.abs(rates - 0.3) >= 0.05), rates - 0.3, 0)
                thresholds = np.clip(thresholds + error / 100, 0.1, 0.9)
                sizes *= 1 - 0.06 * error[:, None] * _SIGN
            sizes = np.clip(sizes, _LOW, _HIGH)
            self._modulate(rates)
        self.rates, self.timers, self.fired_at = rates.tolist(), timers.tolist(), fired_at.tolist()
        weights = sizes * _SIGN
        self._learn(
            weights={name: float(weights[_cell(name)]) for name in wiring.WEIGHTS},
            thresholds={name: float(thresholds[_AT[name]]) for name in wiring.THRESHOLDS},
        )

    def reward(self, tool: str, *, succeeded: bool) -> None:
        learned = self.learned
        self.dopamine = float(np.clip(self.dopamine + (0.3 if succeeded else -0.2), -1, 1))
        self.timers[_AT[tool]] = 5 if tool == "synthesize" else 0.5
        baseline = float(np.clip(learned.baselines[tool] + (0.02 if succeeded else -0.01), 0, 0.3))
        success = 0.7 * learned.success.get(tool, 0.5) + 0.3 * succeeded
        self._learn(baselines=learned.baselines | {tool: baseline}, success=learned.success | {tool: success})

    def sleep(self) -> None:
        """Between rounds."""
        for tool in TOOLS:
            self.rates[_AT[tool]], self.timers[_AT[tool]] = self.learned.baselines[tool], 0.0
        self.arousal = min(self.arousal + 0.3, 1.0)

    def ranked(self, tools: Sequence[str]) -> list[str]:
        return sorted(tools, key=self.rate, reverse=True)

    def _timing(self, fired: NDArray[np.bool_], since: Array) -> Array:
        """A source that fired just before its target is strengthened; one that fires in vain is weakened."""
        before = np.where(since <= 3, np.exp(-since / 3), 0) * (-0.5 if self.dopamine < 0 else 1)
        change: Array = np.outer(fired, before) - 0.1 * np.outer(~fired, fired)
        return change

    def _modulate(self, rates: Array) -> None:
        rate = dict(zip(NAMES, rates.tolist(), strict=True))
        self.dopamine = 0.8 * self.dopamine + 0.2 * (rate["convergence"] - 0.5)
        self.arousal = min(
            0.7 * self.arousal + 0.3 * (0.3 + (rate["anomaly"] + rate["contradiction"]) / 2), 1.0
        )
        self.plasticity = 0.8 * self.plasticity + 0.2 * (1 - 0.5 * rate["round_num"])

    def _hold(self) -> None:
        self.dopamine = 0.0 if "dopamine" in self.ablated else self.dopamine
        self.arousal = 0.5 if "norepinephrine" in self.ablated else self.arousal
        self.plasticity = 0.5 if "acetylcholine" in self.ablated else self.plasticity

    def _learn(self, **changes: dict[str, float]) -> None:
        self.learned = self.learned.model_copy(update=changes)
