"""The public names, all available as `corpus_builder.NAME`."""

from corpus_builder.annotations.corrections import apply_corrections, with_decisions
from corpus_builder.annotations.reading import read_annotations
from corpus_builder.annotations.sampling import sample_pairs, sample_random
from corpus_builder.annotations.writing import write_sheet
from corpus_builder.articles.loading import load_articles, write_articles
from corpus_builder.articles.paired import load_pairs, load_pairs_by_id, read_known_pairs
from corpus_builder.errors import UserError
from corpus_builder.evaluation.agreement import Agreement, Comparison, measure_agreement
from corpus_builder.evaluation.article_pairs import score_article_pairs
from corpus_builder.evaluation.cross_validation import cross_validate
from corpus_builder.evaluation.disagreements import likely_mistakes, list_disagreements
from corpus_builder.evaluation.plans import read_plans, score_plans
from corpus_builder.evaluation.sari import corpus_sari, document_sari, split_sari
from corpus_builder.evaluation.systems import evaluate
from corpus_builder.exports.jados import import_jados
from corpus_builder.exports.lexicon import lexicon_of
from corpus_builder.exports.release.publishing import restore_release, write_release
from corpus_builder.exports.splits import split_pairs
from corpus_builder.exports.writing import export_pairs
from corpus_builder.files.pairs import read_pairs, to_dataframe, write_pairs
from corpus_builder.linking.paper import align_sentences, sentence_similarities
from corpus_builder.methods import align_articles, label_pairs
from corpus_builder.operations import derive_operations
from corpus_builder.pairing.selection import Selection
from corpus_builder.pairing.words import ContentWords
from corpus_builder.records import Alignment, Article, Decision, Document, Pair
from corpus_builder.refined.model import load_model, save_model
from corpus_builder.refined.training.trainer import Trainer
from corpus_builder.report.page import write_report
from corpus_builder.report.statistics import corpus_statistics, write_statistics
from corpus_builder.review.page import write_review_page
from corpus_builder.settings import Settings
from corpus_builder.summary import Summary
from corpus_builder.text.cleaning import clean_text
from corpus_builder.text.sentences import split_sentences

__all__ = [
    "Agreement",
    "Alignment",
    "Article",
    "Comparison",
    "ContentWords",
    "Decision",
    "Document",
    "Pair",
    "Selection",
    "Settings",
    "Summary",
    "Trainer",
    "UserError",
    "align_articles",
    "align_sentences",
    "apply_corrections",
    "clean_text",
    "corpus_sari",
    "corpus_statistics",
    "cross_validate",
    "derive_operations",
    "document_sari",
    "evaluate",
    "export_pairs",
    "import_jados",
    "label_pairs",
    "lexicon_of",
    "likely_mistakes",
    "list_disagreements",
    "load_articles",
    "load_model",
    "load_pairs",
    "load_pairs_by_id",
    "measure_agreement",
    "read_annotations",
    "read_known_pairs",
    "read_pairs",
    "read_plans",
    "restore_release",
    "sample_pairs",
    "sample_random",
    "save_model",
    "score_article_pairs",
    "score_plans",
    "sentence_similarities",
    "split_pairs",
    "split_sari",
    "split_sentences",
    "to_dataframe",
    "with_decisions",
    "write_articles",
    "write_pairs",
    "write_release",
    "write_report",
    "write_review_page",
    "write_sheet",
    "write_statistics",
]
