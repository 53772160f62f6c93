import shutil

import pytest

from tests.samples import SOURCE, TARGET
from tests.workflow.runs import SNAKEMAKE, call


@pytest.fixture(scope="session")
def demo(tmp_path_factory):
    """The output folder of the example, built by Snakemake itself with both methods."""
    folder = tmp_path_factory.mktemp("demo")
    call(*SNAKEMAKE, cwd=folder)
    return folder / "results"


@pytest.fixture
def folder(tmp_path):
    """A working folder with an awkward name, which holds the example's sides as s and t."""
    folder = tmp_path / "毎日 新聞 (2019) $HOME 'a' {b}"
    shutil.copytree(SOURCE, folder / "s")
    shutil.copytree(TARGET, folder / "t")
    return folder


@pytest.fixture
def out(folder, demo):
    """A copy of the demo as `folder`'s results, so that a run there redoes only what it changes."""
    return shutil.copytree(demo, folder / "results")
