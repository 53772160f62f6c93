import shutil
import subprocess
import sys

import ipadic
import MeCab
import neologdn
import pytest
from hypothesis import given
from hypothesis import strategies as st

from benchmarks.speed.plain import content_words
from corpus_builder import ContentWords, Settings, UserError, load_articles
from corpus_builder.text.characters import compose_kana
from corpus_builder.text.matching import normalize
from tests.samples import SOURCE, write


@pytest.fixture(scope="module")
def words():
    return ContentWords()


def test_content_words_are_base_forms_without_numerals_or_dependent_verbs(words):
    text = "令和元年に三百人の子供（こども）が走っていた。ＸＹＺの\0花は美しかった。"
    assert words(text) == ["令和", "元年", "子供", "走る", "美しい"]


def test_the_rewritten_dictionary_gives_the_words_of_a_node_loop(words):
    tagger = MeCab.Tagger(ipadic.MECAB_ARGS)
    lines = [line for a in load_articles(SOURCE)[0] for line in a.text.split("\n")]
    lines = [line for line in lines if "令和" not in line]
    assert [words(line) for line in lines] == [content_words(tagger, line) for line in lines]


def test_a_very_long_line_keeps_its_words(words):
    assert words("化石を掘る。" * 5_000 + "a" * 50_000) == ["化石", "掘る"] * 5_000


def test_user_words_and_a_dictionary_in_an_awkward_folder(tmp_path, words):
    folder = tmp_path / "毎日 新聞 (2019), 'a'"
    shutil.copytree(ipadic.DICDIR, folder)
    listed = write(
        folder / "語.txt", "# 地名\r\n月見原海岸,ツキミハラ\r\n\r\nＡＩ研究所\r\n", "cp932"
    )
    text = "月見原海岸のAI研究所"
    assert "月見原海岸" not in words(text)
    own = ContentWords(Settings(dictionary=folder, user_words=listed))
    assert own(text) == ["月見原海岸", "AI研究所"]
    assert (folder / "sys.dic").stat().st_size > 49_000_000


def test_a_broken_dictionary_is_refused(tmp_path):
    shutil.copytree(ipadic.DICDIR, tmp_path, dirs_exist_ok=True)
    write(tmp_path / "sys.dic", b"x" * 1000)
    with pytest.raises(UserError, match="cannot use this dictionary"):
        ContentWords(Settings(dictionary=tmp_path))


def test_a_dictionary_with_readings_in_place_of_base_forms_is_refused(tmp_path):
    shutil.copytree(ipadic.DICDIR, tmp_path, dirs_exist_ok=True)
    entries = (tmp_path / "sys.dic").read_bytes()
    write(tmp_path / "sys.dic", entries.replace("走る,ハシッ".encode(), "ハシ,ハシッ".encode()))
    with pytest.raises(UserError, match="UniDic has another layout"):
        ContentWords(Settings(dictionary=tmp_path))


@pytest.mark.parametrize("absolute", [False, True])
def test_the_user_dictionary_of_a_dicrc_is_used(tmp_path, absolute):
    shutil.copytree(ipadic.DICDIR, tmp_path, dirs_exist_ok=True)
    write(tmp_path / "my.csv", "月見原海岸,1288,1288,0,名詞,固有名詞,一般,*,*,*,月見原海岸,*,*\n")
    build = "import fugashi; fugashi.build_dictionary('_ -f utf8 -t utf8 -d . -u my.dic my.csv')"
    subprocess.run([sys.executable, "-c", build], cwd=tmp_path, check=True)
    with (tmp_path / "dicrc").open("a") as dicrc:
        print("\nuserdic =", tmp_path / "my.dic" if absolute else "my.dic", file=dicrc)
    assert ContentWords(Settings(dictionary=tmp_path))("令和の月見原海岸") == ["令和", "月見原海岸"]


TRICKY = "ハウｶﾊﾞﾟ゛゜ー－−‐―─-～〜~ 　\tAＡ1１あ山*。、「￥”’\n"


@given(st.lists(st.text(TRICKY, max_size=12) | st.text(max_size=5), max_size=4))
def test_normalising_equals_neologdn(texts):
    def reference(text):
        lines = compose_kana(text).replace("\0", "").split("\n")
        return "\n".join(neologdn.normalize(line, tilde="normalize") for line in lines)

    assert normalize(texts) == list(map(reference, texts))
