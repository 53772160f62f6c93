"""The entry point of the accuracy benchmarks."""

import click

from benchmarks.accuracy.documents import documents
from benchmarks.accuracy.meaning import meaning
from benchmarks.accuracy.methods import methods
from benchmarks.accuracy.pages import pages
from benchmarks.accuracy.readability import readability

main = click.Group(
    commands=[methods, documents, meaning, pages, readability],
    help="Repeat the manual's figures on accuracy.",
)

if __name__ == "__main__":
    main()
