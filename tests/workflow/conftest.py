import shutil

import pytest

from tests.samples import SOURCE, TARGET
from tests.workflow.runs import SNAKEMAKE, call


@pytest.fixture(scope="session")
def demo(tmp_path_factory):
    """The example, built by Snakemake itself with both methods."""
    folder = tmp_path_factory.mktemp("demo")
    call(*SNAKEMAKE, cwd=folder)
    return folder / "results"


@pytest.fixture
def folder(tmp_path):
    """An awkward name, holding the example's sides as s and t."""
    folder = tmp_path / "毎日 新聞 (2019) $HOME 'a' {b}"
    shutil.copytree(SOURCE, folder / "s")
    shutil.copytree(TARGET, folder / "t")
    return folder
