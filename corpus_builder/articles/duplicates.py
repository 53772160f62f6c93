"""One id is one article, however many files hold it."""

from corpus_builder.articles.discs import as_cp932
from corpus_builder.digests import row_id, text_hash
from corpus_builder.errors import UserError
from corpus_builder.records import Article

REPEATED = "already read from another place"
SUPERSEDED = "an older copy"


def content_digest(article: Article) -> int:
    """Equal for an article and its copy in another encoding."""
    return text_hash(f"{article.date}{as_cp932(article.text)}")


def id_from_text(text: str) -> str:
    """For a row without an id. It outlasts sorting the table and saving it in another format."""
    return row_id(as_cp932("".join(text.split())))


def conflict(article_id: str, first_place: str, second_place: str) -> UserError:
    return UserError(
        f"article {article_id} has another body or date at {first_place}",
        second_place,
        "If they are copies of one article, pass --keep-newest. Otherwise give them different ids:"
        " --column id=NAME takes another column, and id=path adds the folder to a file's name.",
    )
