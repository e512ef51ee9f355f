"""Fills a folder of the cache with files of known checksums."""

import hashlib
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor, as_completed
from dataclasses import dataclass
from pathlib import Path, PurePosixPath

from rich.progress import BarColumn, DownloadColumn, Progress, TimeRemainingColumn

from doxa.local.console import console
from doxa.local.locks import locked
from doxa.model.errors import Unavailable

PARALLEL = 8
RETRIES = 2


@dataclass(frozen=True)
class Download:
    sha256: str
    size: int
    path: str  # below the repository's address

    @property
    def name(self) -> str:
        return PurePosixPath(self.path).name

    def is_in(self, folder: Path) -> bool:
        try:
            with (folder / self.name).open("rb") as file:
                return hashlib.file_digest(file, "sha256").hexdigest() == self.sha256
        except FileNotFoundError:
            return False


def fetch(title: str, files: Sequence[Download], folder: Path, repository: Callable[[], str]) -> None:
    """Make `folder` hold exactly these files. `repository` is asked only if one is absent or damaged."""
    folder.mkdir(parents=True, exist_ok=True)
    with locked(folder.parent / f"{folder.name}.lock", f"another download of {title}"):
        names = {file.name for file in files}
        for path in folder.iterdir():
            if path.name not in names and path.is_file():  # left by a download that was killed
                path.unlink()
        with ThreadPoolExecutor(PARALLEL) as pool:
            intact = pool.map(lambda file: file.is_in(folder), files)
            missing = [file for file, ok in zip(files, intact, strict=True) if not ok]
        if missing:
            _download(title, missing, folder, repository().rstrip("/"))


def _download(title: str, files: Sequence[Download], folder: Path, repository: str) -> None:
    import pooch  # type: ignore[import-untyped]  # slow to import, and most starts fetch nothing

    pooch.get_logger().setLevel("ERROR")
    store = pooch.Pooch(
        folder,
        repository,
        registry={file.name: f"sha256:{file.sha256}" for file in files},
        urls={file.name: f"{repository}/{file.path}" for file in files},
        retry_if_failed=RETRIES,
    )

    def get(file: Download) -> int:
        try:
            store.fetch(file.name)
        except OSError as error:  # the errors of `requests` are among these
            raise Unavailable(
                f"Could not download {file.name} from {repository}: {error}. "
                "Check the network and the free disk space, then try again; finished files are kept."
            ) from error
        except ValueError as error:
            raise Unavailable(
                f"{file.name} from {repository} does not have the expected checksum, so it was discarded. "
                "Check for a proxy or mirror that alters downloads, then try again."
            ) from error
        return file.size

    columns = ("{task.description}", BarColumn(), DownloadColumn(), TimeRemainingColumn())
    with Progress(*columns, console=console, redirect_stdout=False) as progress:
        bar = progress.add_task(f"Downloading {title}", total=sum(file.size for file in files))
        pool = ThreadPoolExecutor(PARALLEL)
        try:
            for done in as_completed([pool.submit(get, file) for file in files]):
                progress.advance(bar, done.result())
        finally:
            pool.shutdown(cancel_futures=True)
