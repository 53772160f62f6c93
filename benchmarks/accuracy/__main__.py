"""The entry point of the accuracy benchmarks."""

import click

from benchmarks.accuracy.documents import documents
from benchmarks.accuracy.edits import edits
from benchmarks.accuracy.meaning import meaning
from benchmarks.accuracy.methods import methods
from benchmarks.accuracy.pages import pages
from benchmarks.accuracy.readability import readability

main = click.Group(
    commands=[methods, documents, edits, meaning, pages, readability],
    help="Repeat the manual's figures on accuracy.",
)

if __name__ == "__main__":
    main()
