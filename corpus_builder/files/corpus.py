"""Where a corpus is, whether the user names a file, a run's folder or a release."""

from contextlib import suppress
from dataclasses import dataclass, field, replace
from pathlib import Path

from corpus_builder.errors import UserError
from corpus_builder.files.run_folder import RunFolder
from corpus_builder.settings import DEFAULTS, LABEL_SETTINGS, Method, Settings, parse_method

SPLITS = ("train", "validation", "test")


@dataclass(frozen=True)
class Corpus:
    """The place of a corpus. `files.pairs` reads the pairs that are there."""

    path: Path
    """A file of pairs or a sheet, or else a folder of splits."""
    splits: dict[str, Path] = field(default_factory=dict)
    """The file of each split, if the corpus is a release or another folder of splits."""
    run: RunFolder | None = None
    """The run that built the corpus, if the corpus lies in that run's folder."""
    method: Method | None = None
    """Which of that run's corpora this is."""

    @classmethod
    def open(cls, path: str | Path, method: str | None = None) -> "Corpus":
        """Find the corpus at a path. In a run's folder it is that of `method`, or the best one."""
        path = Path(path)
        if RunFolder.is_at(path):
            run = RunFolder.open(path)
            chosen = parse_method(method or run.main_method)
            if chosen not in run.methods:
                remedy = "Leave out --method, or repeat the run with that method."
                raise UserError(f"the run has no {chosen} corpus", path, remedy)
            return cls(run.corpus(chosen), run=run, method=chosen)
        if method:
            raise UserError("--method needs a run's folder", path, "Give one, or leave it out.")
        folder = path.resolve().parent
        if folder.name and path.resolve().name == "corpus.jsonl":
            with suppress(UserError):  # A file of that name need not be a run's.
                return replace(cls.open(folder.parent, folder.name), path=path)
        splits = {name: file for name in SPLITS if (file := path / f"{name}.jsonl").is_file()}
        if path.is_dir() and not splits:
            remedy = "Give a file of pairs, or a folder that `run` or `release` has completed."
            raise UserError("this folder holds neither a finished run nor splits", path, remedy)
        return cls(path, splits)

    @property
    def annotations(self) -> list[Path]:
        """Return the annotations of the run that built the corpus, if there is such a run."""
        return self.run.annotations() if self.run else []

    def with_run_settings(self, settings: Settings) -> Settings:
        """Return the settings, with the run's own for linking in place of any defaults."""
        if not (self.run and self.method):
            return settings
        names = [n for n in LABEL_SETTINGS[self.method] if vars(settings)[n] == vars(DEFAULTS)[n]]
        recorded = vars(self.run.settings(*names))
        return replace(settings, **{name: recorded[name] for name in names})

    @property
    def arguments(self) -> list[str | Path]:
        """Return the words that name this corpus on a command line."""
        if not self.run:
            return [self.path]
        is_default = self.method == self.run.main_method
        return [self.run.path] if is_default else [self.run.path, f"--method={self.method}"]
