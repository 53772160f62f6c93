"""The figures that Nagai, Oka and Komachi printed, measured by them on the 2019 discs."""

TITLE = "文書単位の日本語テキスト平易化コーパスの構築に向けて"

ARTICLES = {"source": 66_858, "target": 3_529}
PAIRS = 442
COMPLETE_PAIRS = 287
ANNOTATED_PAIRS = 50

# Sentences, their share and their mean length, in the annotated pairs.
TABLE_4 = {
    "edit": (213, 0.411, 49.9),
    "split": (32, 0.062, 72.8),
    "merge": (32, 0.062, 48.3),
    "delete": (227, 0.438, 47.3),
    "insert": (14, 0.027, 33.2),
}
MERGE_EVENTS = 24
CONSECUTIVE_SPLITS = 30

# Automatic labels given, those that match the annotation, and their share.
TABLE_6 = {
    "edit": (158, 137, 0.867),
    "split": (18, 16, 0.889),
    "merge": (31, 9, 0.290),
    "delete": (157, 154, 0.981),
    "insert": (10, 8, 0.800),
    "none": (2, 0, 0.0),
    "total": (376, 316, 0.840),
}

# Characters per article, sentences per article and characters per sentence.
TABLE_9 = {"source": (505.0, 10.1, 50.1), "target": (274.9, 6.1, 44.9)}
