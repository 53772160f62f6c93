"""Beam search."""

import math

import torch
from torch import Tensor

from corpus_builder.simplifier.data.vocabulary import MAX_TOKENS, Tokens
from corpus_builder.simplifier.network.encoder_decoder import EncoderDecoder


def beam_search(
    network: EncoderDecoder, source: Tensor, levels: Tensor, beam: int
) -> list[tuple[Tokens, float]]:
    """For each source, the output that is likeliest per token, and its whole log-probability.

    Where no output ends, it has no tokens.
    """
    marks, device = network.marks, source.device
    limits = (2 * (source != marks.pad).sum(1) + 10).clamp(max=MAX_TOKENS)
    best: list[Tokens] = [[] for _ in source]
    best_scores = torch.full((len(source),), -math.inf, device=device)

    # Each source still being decoded has `beam` consecutive rows.
    active = torch.arange(len(source), device=device)
    memory = network.remember(source, levels).select(active.repeat_interleave(beam))
    written = torch.full((len(source) * beam, 1), marks.start, device=device)
    scores = torch.full((len(source), beam), -math.inf, device=device)
    scores[:, 0] = 0
    past: list[Tensor] | None = None
    while len(active):
        length = written.shape[1]
        prediction, past = network.predict(memory, written, past)
        options = prediction.log_probabilities()
        options[:, [marks.pad, marks.start] + [marks.end] * (length == 1)] = -math.inf
        options, tokens = options.topk(beam)
        scores, chosen = (scores.view(-1, 1) + options).view(len(active), -1).topk(beam)
        tokens = tokens.view(len(active), -1).gather(1, chosen)
        parents = chosen // beam + beam * torch.arange(len(active), device=device)[:, None]

        ended = tokens == marks.end
        top, place = (scores / length).masked_fill(~ended, -math.inf).max(1)
        for row in (top > best_scores[active]).nonzero()[:, 0].tolist():
            best[int(active[row])] = written[parents[row, place[row]], 1:].tolist()
            best_scores[active[row]] = top[row]
        scores = scores.masked_fill(ended, -math.inf)

        going = (scores.amax(1) / length > best_scores[active]) & (length < limits[active])
        rows = parents[going].flatten()
        written = torch.cat([written[rows], tokens[going].view(-1, 1)], dim=1)
        past = [keys[rows] for keys in past]
        if not going.all():
            memory, active, scores = memory.select(rows), active[going], scores[going]
    return [
        (tokens, score * (len(tokens) + 1))
        for tokens, score in zip(best, best_scores.tolist(), strict=True)
    ]
