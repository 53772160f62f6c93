"""One id is one article, however many files hold it."""

from hashlib import sha256

from corpus_builder.articles.discs import as_cp932
from corpus_builder.errors import UserError
from corpus_builder.records import Article

REPEATED = "already read from another place"


def digest(text: str) -> int:
    return int.from_bytes(sha256(text.encode("utf-16-le", "surrogatepass")).digest()[:8])


def content_digest(article: Article) -> int:
    """Equal for an article and its copy in another encoding."""
    return digest(f"{article.date}{as_cp932(article.text)}")


def conflict(article_id: str, first_place: str, second_place: str) -> UserError:
    return UserError(
        f"article {article_id} has another body or date at {first_place}",
        second_place,
        "Remove one of the two, or give them different ids.",
    )
