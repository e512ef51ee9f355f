"""Runs models as int8 ONNX. Torch is needed only to export one, and that happens once, in a child process."""

import os
import re
import shutil
import subprocess
import sys
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import cache
from pathlib import Path

import numpy as np
from filelock import FileLock
from numpy.typing import NDArray
from tokenizers import Encoding, Tokenizer

from doxa.model.errors import FailedPrecondition
from doxa.settings import Settings

# onnxruntime reads this as it loads; afterwards it is too late.
os.environ["ORT_DISABLE_TELEMETRY"] = "1"
import onnxruntime

MODEL_FILE = "model.onnx"
TOKENIZER_FILE = "tokenizer.json"
LEXICON_FILE = "lexicon.npy"
FAILURE_FILE = "failure.txt"

_EXPORT_VERSION = 2  # bump when an export changes, so that older ones are not used
_BATCH_TOKENS = 512  # larger batches fall out of the CPU's cache and run slower
_WORKERS = min(os.cpu_count() or 1, 4)


def exported(settings: Settings, name: str, kind: str, *, exporter: str = "doxa.language.export") -> Path:
    """The folder that holds this model ready to run, made now if need be.

    It is made by `python -m EXPORTER KIND NAME FOLDER`; see `doxa.language.export.main`.
    """
    label = re.sub(r"[^\w.-]+", "--", f"{name}.{kind}.v{_EXPORT_VERSION}").lstrip("-.")
    folder = settings.models_dir / label
    if folder.is_dir():
        return folder
    try:
        settings.models_dir.mkdir(parents=True, exist_ok=True)
        with FileLock(settings.models_dir / f"{label}.lock"):
            if not folder.is_dir():
                _export(exporter, kind, name, folder)
    except OSError as error:
        raise FailedPrecondition(
            f"Cannot write the model {name} to {settings.models_dir}: {error}. "
            "Free some space there, or set DOXA_CACHE to another folder."
        ) from error
    return folder


def _export(exporter: str, kind: str, name: str, folder: Path) -> None:
    for abandoned in folder.parent.glob(f"{folder.name}.draft-*"):
        shutil.rmtree(abandoned, ignore_errors=True)
    # A name of its own, since the child of a killed process may still be writing to an older draft.
    draft = folder.with_name(f"{folder.name}.draft-{os.getpid()}")
    draft.mkdir()
    print(f"Preparing the model {name} (first use only)", file=sys.stderr, flush=True)
    try:
        child = subprocess.run(
            [sys.executable, "-P", "-m", exporter, kind, name, str(draft)],
            stdin=subprocess.DEVNULL,
            stdout=subprocess.DEVNULL,
            env={**os.environ, "HF_HUB_DISABLE_TELEMETRY": "1"},
            check=False,
        )
        if child.returncode:
            failure = draft / FAILURE_FILE
            cause = failure.read_text("utf-8") if failure.exists() else f"exit status {child.returncode}"
            raise FailedPrecondition(
                f"Cannot prepare the model {name}: {cause.rstrip('.')}. "
                "Check its name and the connection to the model hub, then try again."
            )
        for path in draft.iterdir():
            with path.open("r+b") as file:
                os.fsync(file.fileno())
        draft.rename(folder)
    finally:
        shutil.rmtree(draft, ignore_errors=True)


def damaged(folder: Path) -> FailedPrecondition:
    return FailedPrecondition(
        f"The model in {folder} is damaged. Delete that folder, and it will be made again."
    )


@cache
def _tokenizer(saved: bytes, max_tokens: int | None) -> tuple[Tokenizer, int]:
    """With its padding's id. The judge's two models have the same one, and it is large."""
    tokenizer = Tokenizer.from_buffer(saved)
    pad_id = tokenizer.padding["pad_id"] if tokenizer.padding else 0
    tokenizer.no_padding()
    if max_tokens:
        tokenizer.enable_truncation(max_tokens)
    return tokenizer, pad_id


class Model:
    """An exported model and its tokenizer. Safe to share between threads."""

    def __init__(self, folder: Path, *, threads: int = 1, max_tokens: int | None = None) -> None:
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = threads
        options.add_session_config_entry("session.intra_op.allow_spinning", "0")
        options.log_severity_level = 3
        onnxruntime.disable_telemetry_events()
        try:
            self.tokenizer, self._pad_id = _tokenizer((folder / TOKENIZER_FILE).read_bytes(), max_tokens)
            self._session = onnxruntime.InferenceSession(
                str(folder / MODEL_FILE),
                options,
                providers=["CPUExecutionProvider"],
                disabled_optimizers=["SkipLayerNormFusion"],  # slower on a CPU than the steps that it fuses
            )
        except Exception as error:  # both libraries raise errors with no common base
            raise damaged(folder) from error
        self._inputs = [given.name for given in self._session.get_inputs()]
        self._workers = ThreadPoolExecutor(_WORKERS, "model")

    def run(
        self, texts: Sequence[str] | Sequence[tuple[str, str]], *, batched: bool = True
    ) -> list[NDArray[np.float32]]:
        """Each output of the model, with a row for each of at least one text or pair of texts.

        Activations are quantised over a whole batch, so a row depends slightly on its companions.
        With `batched=False` it depends on its own text alone.
        """
        encodings = [
            self.tokenizer.encode(text) if isinstance(text, str) else self.tokenizer.encode(*text)
            for text in texts
        ]
        order = sorted(range(len(encodings)), key=lambda row: len(encodings[row]))
        batches = list(_batches([encodings[row] for row in order], _BATCH_TOKENS if batched else 0))
        # A batch to each core scales better than several cores to each batch.
        each = self._workers.map if len(batches) > 1 else map
        results = each(self._run, batches)
        restore = np.argsort(order)
        return [np.concatenate(output)[restore] for output in zip(*results, strict=True)]

    def _run(self, batch: Sequence[Encoding]) -> list[NDArray[np.float32]]:
        shape = (len(batch), len(batch[-1]))
        ids = np.full(shape, self._pad_id, np.int64)
        mask, types = np.zeros(shape, np.int64), np.zeros(shape, np.int64)
        for row, encoding in enumerate(batch):
            length = len(encoding)
            ids[row, :length], mask[row, :length], types[row, :length] = encoding.ids, 1, encoding.type_ids
        feed = {"input_ids": ids, "attention_mask": mask, "token_type_ids": types}
        return list(self._session.run(None, {name: feed[name] for name in self._inputs}))


def _batches(shortest_first: Sequence[Encoding], tokens: int) -> Iterator[list[Encoding]]:
    batch: list[Encoding] = []
    for encoding in shortest_first:
        if batch and (len(batch) + 1) * len(encoding) > tokens:
            yield batch
            batch = []
        batch.append(encoding)
    yield batch
