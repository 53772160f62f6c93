"""One article to a file: plain text, the livedoor corpus's layout, or a saved web page."""

import re

from corpus_builder.articles.columns import chosen_columns
from corpus_builder.articles.tables import ArticleRow
from corpus_builder.errors import UserError
from corpus_builder.files.dates import parse_instant
from corpus_builder.files.decoding import Note, read_text
from corpus_builder.files.folders import InputFile, name_of
from corpus_builder.files.formats import Format
from corpus_builder.records import Article
from corpus_builder.settings import Settings

_LIVEDOOR = re.compile(r"(https?://\S+)\s*?\n(\d{4}-\d\d-\d\dT\S+)\s*?\n(.*)\n?((?s:.*))")


def read_text_file(
    file: InputFile, file_format: Format, encoding: str, settings: Settings, note: Note
) -> ArticleRow:
    text = re.sub("\r\n?", "\n", read_text(file.path, encoding, note))
    url, published, title = "", "", ""
    if file_format is Format.PAGE:
        from corpus_builder.articles.pages import read_page

        url, published, title, text = read_page(text)
    elif layout := _LIVEDOOR.match(text):
        url, published, title, text = layout.groups()
    try:
        made = None if "" in chosen_columns(settings.column, "date") else parse_instant(published)
    except UserError as error:
        raise error.at(file.path) from None
    chosen = chosen_columns(settings.column, "id")
    id_ = file.name_in_folder if "path" in chosen else name_of(file.path)
    id_ = url if url and "url" in chosen else id_
    article = Article(id_, made and made.date(), title, text, {"url": url} if url else {})
    return ArticleRow(str(file.path), 1, article, made)
