import pytest

import corpus_builder as cb


@pytest.fixture
def release(cli, tmp_path):
    """Release pairs under a name in tmp_path. Return the folder, or the message of a refusal."""

    def run(pairs, name, *options, status=0):
        cb.write_pairs(corpus := tmp_path / f"{name}.jsonl", pairs)
        result = cli("release", corpus, "-o", tmp_path / name, *options, status=status)
        assert (tmp_path / name).exists() == (status == 0)
        assert not list(tmp_path.glob(".partial*"))
        return result.output if status else tmp_path / name

    return run
