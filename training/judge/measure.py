"""Measures the int8 judge on the held-out pairs, to set its thresholds.

python -m training.judge.measure
"""

import argparse
from collections import Counter, defaultdict
from collections.abc import Sequence
from itertools import pairwise

from doxa.language.embedder import load_embedder
from doxa.language.judge import gates, load_judge
from doxa.language.judge.reading import read
from doxa.language.protocols import Judge
from doxa.model.verdict import Pair, Relation, Verdict
from doxa.settings import Settings
from training.judge import corpus

# Doxa offers the judge no pair that is less alike than this.
MIN_SIMILARITY = 0.3


def judged(judge: Judge, examples: Sequence[corpus.Example], settings: Settings) -> list[Verdict]:
    embedder = load_embedder(settings)
    old, new = embedder.embed([e.old for e in examples]), embedder.embed([e.new for e in examples])
    unseen = Verdict(Relation.COMPATIBLE, 0.0, "Too unlike to be compared.")
    return [
        judge.compare([Pair(e.old, e.new)])[0] if a @ b >= MIN_SIMILARITY else unseen
        for e, a, b in zip(examples, old, new, strict=True)
    ]


def report_kinds(examples: Sequence[corpus.Example], verdicts: Sequence[Verdict]) -> None:
    rows: defaultdict[str, Counter[str]] = defaultdict(Counter)
    for example, verdict in zip(examples, verdicts, strict=True):
        for name in (f"{example.label}: {example.kind}", f"{example.label}, all"):
            rows[name].update(pairs=1, certain=int(verdict.certain), **{verdict.relation.value: 1})
    print(f"{'':45} pairs flagged certain    same")
    for name, row in sorted(rows.items()):
        shares = (row[column] / row["pairs"] for column in ("contradiction", "certain", "same"))
        print(f"{name:45} {row['pairs']:5}", *(f"{share:7.1%}" for share in shares))


def report_scores(examples: Sequence[corpus.Example], verdicts: Sequence[Verdict]) -> None:
    scored = [
        (verdict.score, example.label == corpus.CLASH)
        for example, verdict in zip(examples, verdicts, strict=True)
        if example.label != corpus.LIKELY
    ]
    clashes = sum(clash for _, clash in scored)
    print("\nscore from  caught  false alarms")
    for threshold in (0.3, 0.4, 0.5, 0.6, 0.7, 0.8, 0.85, 0.9, 0.93, 0.95, 0.97, 0.99):
        over = Counter(clash for score, clash in scored if score >= threshold)
        print(f"{threshold:10} {over[True] / clashes:7.1%} {over[False] / (len(scored) - clashes):13.1%}")
    print("\nscore between  pairs  mean score  clashes")
    for low, high in pairwise((0, 0.05, 0.3, 0.7, 0.95, 1)):
        if band := [(score, clash) for score, clash in scored if low <= score < high]:
            mean, share = (sum(column) / len(band) for column in zip(*band, strict=True))
            print(f"{low:5} {high:7} {len(band):6} {mean:11.1%} {share:8.1%}")


def report_gates(examples: Sequence[corpus.Example], *, errors: bool) -> None:
    """Over every written pair, held out or not, since the gates are not trained."""
    seen, stopped = Counter[str](), Counter[str]()
    for example in examples:
        old, new = read(example.old), read(example.new)
        seen[example.label] += 1
        if len(old) == len(new) == 1 and (reason := gates.apart(old[0], new[0])):
            stopped[example.label] += 1
            if errors and example.label == corpus.CLASH:
                print(f"gated: {example.old} | {example.new} | {reason}")
    print("\nstopped by the gates:", *(f"{label} {stopped[label] / n:.1%}" for label, n in seen.items()))


def main() -> None:
    options = argparse.ArgumentParser(description=__doc__)
    options.add_argument("--errors", action="store_true", help="list the pairs that it gets wrong")
    given = options.parse_args()
    settings = Settings()

    everything = corpus.examples()
    written = [example for example in everything if example.written]
    held_out = [example for example in written if example.held_out]
    print(
        f"{len(written)} pairs written ({len(held_out)} held out), {len(everything) - len(written)} derived\n"
    )
    verdicts = judged(load_judge(settings), held_out, settings)
    report_kinds(held_out, verdicts)
    report_scores(held_out, verdicts)
    report_gates(written, errors=given.errors)
    for example, verdict in zip(held_out, verdicts, strict=True):
        if given.errors and example.label not in (verdict.relation, corpus.LIKELY, corpus.SAME):
            print(f"{example.code} {verdict.score:.2f} {example.old} | {example.new}")


if __name__ == "__main__":
    main()
