"""Edits of a text: which ones training pairs attest, where they fit, and how risky each is.

No edit may change a fact, by which we mean a number, a name or a negation.

The weights of the risk are a logistic regression on about 1,000 model-labelled edits of SNOW's
validation sentences (Maruyama and Yamamoto 2018; Katsuta and Yamamoto 2018) and of NHK's news.
"""

import math
import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from difflib import SequenceMatcher
from functools import partial
from itertools import accumulate, pairwise, takewhile

from corpus_builder.edits import rules
from corpus_builder.edits.changes import Piece
from corpus_builder.edits.rules import Phrase, Rule, Support
from corpus_builder.text.facts import facts_in
from corpus_builder.text.wording import Word, negations, spelled, words_of

_TYPICAL_WORDS = 11
_GAIN_WEIGHT, _LARGEST_GAIN = -0.06, 10
_LEAST_APPEAL = -1.0
_MOST_CHOICES = 4
_LEAST_PROBABILITY = 0.02
_LEAST_SURROUNDINGS = 3
"""A rule that never occurs alone must occur beside this many different changes."""
_INFLECTION_SENTENCES = 40_000
_LEAST_USES_OF_ENDING = 3
"""A rarer ending may be a slip of the writer or of MeCab."""
_FREE_SUFFIXES = ("たち", "達", "ら", "氏")
"""These follow any word for a person, and make no compound with it."""
_HONORIFICS = {"さん", "氏", "君", "くん", "ちゃん", "様", "さま"}
_FREE_NOUNS = ("代名詞", "非自立", "副詞可能")
# Brackets around a title or a term. Quoted speech has them too, but ends in kana or a stop.
_QUOTED_NAME = re.compile("『[^』]{1,60}』|「[^「」]{0,40}[^「」ぁ-ん。！？]」")

_Nearby = dict[Rule, set[tuple[tuple[str, str], ...]]]
"""For each rule, the changes of content that stood next to it, as one tuple for each use."""


@dataclass(frozen=True, slots=True)
class Edit:
    """The replacement of one phrase of a text by a simpler one."""

    start: int
    """The offset of `hard` in the source text."""
    hard: str
    simple: str
    pairs: int | None = None
    """The number of training pairs that make this edit. None if the decoder wrote it freely."""

    @classmethod
    def of(cls, words: Sequence[Word], span: slice, simple: str, pairs: int) -> "Edit":
        """Return the edit that puts `simple` for a span of words, and keeps the space before it."""
        start, hard = len(spelled(words[: span.start])), spelled(words[span])
        if not simple:
            return cls(start, hard, simple, pairs)
        return cls(start + len(hard) - len(hard.lstrip()), hard.lstrip(), simple.lstrip(), pairs)

    @property
    def end(self) -> int:
        """Return the offset just after `hard`."""
        return self.start + len(self.hard)

    def __str__(self) -> str:
        change = f"{self.hard.strip() or '∅'} → {self.simple.strip() or '∅'}"
        if self.pairs is None:
            return f"{change} (the decoder's)"
        return f"{change} ({self.pairs:,} {'pairs' if self.pairs > 1 else 'pair'})"

    def moved(self, offset: int) -> "Edit":
        """Return the same edit, `offset` characters later."""
        return Edit(self.start + offset, self.hard, self.simple, self.pairs)


@dataclass(frozen=True, slots=True)
class Revision:
    """A simplified text, and the edits that made it from its source."""

    text: str
    edits: tuple[Edit, ...]

    @classmethod
    def of(cls, source: str, edits: Sequence[Edit]) -> "Revision":
        """Return the result of making edits that do not overlap."""
        return cls(apply_edits(source, edits), tuple(sorted(edits, key=lambda edit: edit.start)))


def apply_edits(text: str, edits: Iterable[Edit]) -> str:
    """Return `text` after edits that do not overlap."""
    parts, done = list[str](), 0
    for edit in sorted(edits, key=lambda edit: edit.start):
        parts += text[done : edit.start], edit.simple
        done = edit.end
    return "".join(parts) + text[done:]


def keeps_facts(before: Sequence[Word], after: Sequence[Word]) -> bool:
    """Tell whether both have the same numbers and names in order, and as many negations."""
    old, new = ([fact.value for fact in facts_in(words)] for words in (before, after))
    return old == new and negations(before) == negations(after)


def drops_content(hard: Sequence[Word], simple: Sequence[Word]) -> bool:
    """Tell whether the hard phrase has a content word and the simple one has none."""
    return any(word.is_content for word in hard) and not any(word.is_content for word in simple)


def protected_words(words: Sequence[Word]) -> list[bool]:
    """Tell for each word whether no edit may touch it.

    These are numbers with their units, names, words before an honorific, and quoted titles.
    """
    protected = [word.is_number_or_name for word in words]
    for index, word in enumerate(words[1:], 1):
        if word.subclass == "接尾" and word.base in _HONORIFICS:
            protected[index - 1] = True
        elif in_compound(words[index - 1], word) and protected[index - 1]:
            protected[index] = True
    quoted = {at for name in _QUOTED_NAME.finditer(spelled(words)) for at in range(*name.span())}
    ends = accumulate(len(word.text) for word in words)
    return [flag or end - 1 in quoted for flag, end in zip(protected, ends, strict=True)]


def in_compound(left: Word, right: Word) -> bool:
    """Tell whether two neighbouring words are parts of one compound noun."""
    if left.part not in ("名詞", "接頭詞") or right.part != "名詞":
        return False
    bound = right.subclass == "接尾" or left.part == "接頭詞"
    return bound or not (left.subclass in _FREE_NOUNS or right.subclass in _FREE_NOUNS[:2])


@dataclass(frozen=True, slots=True)
class Proposal:
    """An edit that fits its sentence, before the network has scored it."""

    edit: Edit
    log_odds: float
    """The log odds that the edit changes the meaning."""
    evidence: float
    """The log of its pairs times its probability. A common edit needs less from the network."""

    @classmethod
    def of(
        cls, words: Sequence[Word], span: slice, new: Sequence[Word], support: Support
    ) -> "Proposal":
        """Return the proposal to replace a span of a sentence's words by `new`."""
        old = words[span]
        edit = Edit.of(words, span, spelled(new), support.pairs)
        pairs = math.log(support.pairs)
        probability = math.log(support.pairs / (support.occurrences + 1))
        usual_length = max(support.words / support.pairs, _TYPICAL_WORDS)
        log_odds = (
            -1.5
            - 0.47 * pairs
            - 0.58 * probability
            - 1.11 * (_reading(old) == _reading(new))  # Only the spelling changes.
            + 0.48 * (edit.simple in edit.hard)  # Something is dropped.
            + 0.53 * (old[0].part == "動詞")  # Verbs have many senses, and make idioms.
            + 0.29 * math.log(max(len(words) / usual_length, 0.5))  # The sentence is long for it.
        )
        return cls(edit, log_odds, pairs + probability)

    def risk(self, gain: float) -> float:
        """Return the probability that the edit changes the meaning.

        `gain` is the log of how much likelier the network finds the edit than copying.
        """
        gain = max(-_LARGEST_GAIN, min(gain, _LARGEST_GAIN))
        return 1 / (1 + math.exp(-self.log_odds - _GAIN_WEIGHT * gain))


def safest_edits(gains: Iterable[tuple[Proposal, float]], budget: float) -> list[Edit]:
    """Choose edits that do not overlap, safest first, until their risks use up the budget.

    Each proposal comes with its gain, and is considered only if the network favours it enough.
    """
    wanted = [(p.risk(gain), p.edit) for p, gain in gains if gain + p.evidence > _LEAST_APPEAL]
    chosen: list[Edit] = []
    for risk, edit in sorted(wanted, key=lambda option: option[0]):
        overlaps = any(other.start < edit.end and edit.start < other.end for other in chosen)
        if risk <= budget and not overlaps:
            chosen.append(edit)
            budget -= risk
    return chosen


@dataclass(frozen=True)
class EditTable:
    """The phrase replacements of the training pairs, and how their verbs and adjectives inflect."""

    choices: Mapping[Phrase, Mapping[Phrase, Support]]
    """For each hard phrase, the simple ones that may take its place."""
    endings: Mapping[str, tuple[str, str]]
    """For each `_inflection_context`, the end of the dictionary form and what replaces it."""

    @classmethod
    def learn(cls, pairs: Sequence[tuple[str, str]]) -> "EditTable":
        """Learn the table from hard and simple sentences.

        Include the pairs that change nothing, since they show how often a phrase is left alone.
        """
        choices: dict[Phrase, dict[Phrase, Support]] = {}
        nearby: _Nearby = defaultdict(set)
        supports = rules.count_rules(pairs, partial(_rules_in_place, nearby))
        for rule, support in sorted(supports.items(), key=lambda item: (-item[1].pairs, item[0])):
            independent = () in nearby[rule] or len(nearby[rule]) >= _LEAST_SURROUNDINGS
            likely = independent and support.pairs >= _LEAST_PROBABILITY * support.occurrences
            if likely and len(choices.get(rule.hard, ())) < _MOST_CHOICES:
                choices.setdefault(rule.hard, {})[rule.simple] = support
        sample = pairs[:: len(pairs) // _INFLECTION_SENTENCES + 1]
        return cls(choices, _learn_endings(words_of(simple) for _, simple in sample))

    def __len__(self) -> int:
        return sum(map(len, self.choices.values()))

    def proposals(self, sentence: str) -> Iterator[Proposal]:
        """Yield each edit that fits its neighbouring words and keeps the sentence's facts."""
        words = words_of(sentence)
        protected = protected_words(words)
        for span, hard in rules.phrases_in(words, self.choices):
            if any(protected[span]):
                continue
            for simple, support in self.choices[hard].items():
                text = self._inflected(simple, words, span.stop - 1)
                if text is None:
                    continue
                edit = Edit.of(words, span, text, support.pairs)
                result = words_of(apply_edits(sentence, [edit]))
                new = result[span.start : len(result) - len(words) + span.stop]
                # Otherwise the phrase has merged with a neighbour into another word.
                stands_alone = spelled(new).strip() == text
                if stands_alone and _fits(words, span, new, support) and keeps_facts(words, result):
                    yield Proposal.of(words, span, new, support)

    def _inflected(self, phrase: Phrase, words: Sequence[Word], index: int) -> str | None:
        """Inflect `phrase` like the word at `index`. Return None if no training pair shows how."""
        if not phrase.conjugation:
            return phrase.text
        ending = self.endings.get(_inflection_context(phrase.conjugation, words, index))
        if ending is None or not phrase.text.endswith(ending[0]):
            return None
        return phrase.text.removesuffix(ending[0]) + ending[1]


def _learn_endings(sentences: Iterable[Sequence[Word]]) -> dict[str, tuple[str, str]]:
    """Return how verbs and adjectives inflect in the sentences, so that a replacement can match.

    For each `_inflection_context`, the result has the commonest pair of a dictionary form's ending
    and the ending that was written, such as く and い for 書く before た.
    """
    counts: Counter[tuple[str, tuple[str, str]]] = Counter()
    for words in sentences:
        for index, word in enumerate(words):
            if word.inflects:
                text = word.text.strip()
                stem = sum(takewhile(bool, map(str.__eq__, word.base, text)))
                ending = word.base[stem:], text[stem:]
                counts[_inflection_context(word.conjugation, words, index), ending] += 1
    # The commonest ending of each context comes last, and so replaces the others.
    return dict(key for key, n in reversed(counts.most_common()) if n >= _LEAST_USES_OF_ENDING)


def _inflection_context(conjugation: str, words: Sequence[Word], index: int) -> str:
    """Name what decides an ending: the conjugation, the form, and an auxiliary that follows."""
    following = words[index + 1] if index + 1 < len(words) else Word("")
    family = words[index].form[:2]
    free = family == "基本" or following.is_content
    return f"{conjugation} {family} {'' if free else following.text.strip()[:1]}"


def _rules_in_place(
    nearby: _Nearby, hard: list[Word], simple: list[Word], pieces: list[Piece]
) -> Iterator[tuple[Rule | None, slice]]:
    """Yield a rule for each run of changed words, each two runs in a row, and each respelling.

    Only a rewrite loses its words. A shorter change that gives no rule counts against the rules
    for those words, which would otherwise look safer than they are.

    The changes next to each rule are added to `nearby`, since a rule that always comes with the
    same change may be half of it: 頭痛がする → 頭が痛い is no evidence for 頭痛 → 頭. A run next to
    added content yields no rule by itself, as in 喫煙を → 煙草を吸うことを.
    """
    runs = list(_changed_runs(hard, simple, pieces))
    spans = runs + [(piece.source, piece.target) for piece in pieces if piece.type == "spelling"]
    beside = []
    for (old, new), (next_old, next_new) in pairwise(runs):
        if not any(word.is_content or word.is_mark for word in hard[old.stop : next_old.start]):
            spans.append((slice(old.start, next_old.stop), slice(new.start, next_new.stop)))
            beside.append((old, (_content(hard[next_old]), _content(simple[next_new]))))
            beside.append((next_old, (_content(hard[old]), _content(simple[new]))))
    for old, new in spans:
        changes = tuple(change for span, change in beside if span == old and any(change))
        is_beside_addition = not all(removed for removed, _ in changes)
        if rules.is_rewrite(old, new):
            yield None, old
        elif not is_beside_addition and (rule := _rule_of(hard[old], simple[new])):
            nearby[rule].add(changes)
            yield rule, old


def _content(words: Sequence[Word]) -> str:
    return " ".join(word.base for word in words if word.is_content)


def _changed_runs(
    hard: list[Word], simple: list[Word], pieces: list[Piece]
) -> Iterator[tuple[slice, slice]]:
    """Yield the spans of both texts between the words that the pieces keep in their order."""
    kept = [(-1, -1)]
    for source, target, _, moved in pieces:
        for i in range(source.start, source.stop):
            first = max(target.start, kept[-1][1] + 1)
            ahead = range(first, min(first + rules.LONGEST_PHRASE + 1, target.stop))
            if not moved and (same := [j for j in ahead if simple[j].text == hard[i].text]):
                kept.append((i, same[0]))
    for (i, j), (stop, new_stop) in pairwise([*kept, (len(hard), len(simple))]):
        # Marks and loose particles are in no piece.
        old = [word.text for word in hard[i + 1 : stop]]
        new = [word.text for word in simple[j + 1 : new_stop]]
        for tag, a, b, c, d in SequenceMatcher(None, old, new).get_opcodes():
            if tag != "equal":
                yield slice(i + 1 + a, i + 1 + b), slice(j + 1 + c, j + 1 + d)


def _rule_of(hard: Sequence[Word], simple: Sequence[Word]) -> Rule | None:
    """Return the rule that an observed edit follows, or None if it must not be repeated.

    Rules hold dictionary forms, so 購入した → 買った and 購入します → 買います follow the same one.
    """
    if not keeps_facts(hard, simple) or drops_content(hard, simple):
        return None
    if all(word.is_mark for word in hard):
        return None  # ・ may mean "of" or "and", or join the parts of a name.
    old, new = hard[-1], simple[-1] if simple else Word("")
    inflecting = old.inflects and (old.part, old.form[:2]) == (new.part, new.form[:2])
    rule = Rule(Phrase.of(hard, inflecting), Phrase.of(simple, inflecting))
    return rule if rule.hard.text != rule.simple.text else None


def _fits(words: Sequence[Word], span: slice, new: Sequence[Word], support: Support) -> bool:
    """Tell whether `new` can replace a span of words grammatically.

    It must break no compound. Each of its ends must be of the same kind as the word that it
    replaces, or stand beside a word that it stood beside in training.
    """
    old, (before, after) = words[span], rules.neighbours(words, span)
    continues = span.stop < len(words) and in_compound(old[-1], words[span.stop])
    if continues and after not in _FREE_SUFFIXES:
        return False
    suffixes = bool(new) and old[0].base in _FREE_SUFFIXES and new[0].subclass == "接尾"
    if span.start and in_compound(words[span.start - 1], old[0]) and not suffixes:
        return False
    first_alike = bool(new) and (suffixes or (old[0].is_content and new[0].is_content))
    last_alike = bool(new) and _kind_before(old[-1], after) == _kind_before(new[-1], after)
    return (first_alike or before in support.before) and (last_alike or after in support.after)


def _kind_before(word: Word, after: str) -> tuple[str, ...]:
    """Return what matters about a word to the next one. Only some nouns take する, for example."""
    if word.part == "名詞":
        return word.part, word.subclass if after in ("する", "できる", "だ") else ""
    return (word.part, word.form[:2]) if word.is_content or word.form else (word.base,)


def _reading(words: Sequence[Word]) -> str:
    return "".join(word.reading or word.text for word in words)
