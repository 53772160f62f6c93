"""Encoders: tokens to a state for each token and one sentence vector, taken at [CLS]."""

from typing import Any

from tokenizers import Tokenizer
from torch import Tensor, nn
from torch.nn import functional

from corpus_builder.errors import UserError
from corpus_builder.simplifier.data.vocabulary import MAX_TOKENS, Marks, Vocabulary
from corpus_builder.simplifier.network.layers import BLOCKED, Dropout, EncoderLayer, sinusoids
from corpus_builder.simplifier.presets import Shape


class Inputs(nn.Module):
    """Adds positions to token embeddings, for the small encoder and for the decoder."""

    positions: Tensor

    def __init__(self, shape: Shape) -> None:
        super().__init__()
        self.norm = nn.LayerNorm(shape.width)
        self.dropout = Dropout(shape.dropout)
        self.register_buffer("positions", sinusoids(MAX_TOKENS, shape.width) / 2, persistent=False)

    def forward(self, embedded: Tensor, first: int = 0) -> Tensor:
        positions = self.positions[first : first + embedded.shape[1]]
        states: Tensor = self.dropout(self.norm(embedded) + positions)
        return states


class SmallEncoder(nn.Module):
    def __init__(self, shape: Shape, vocabulary_size: int) -> None:
        super().__init__()
        self.embedding = nn.Embedding(vocabulary_size, shape.width)
        nn.init.normal_(self.embedding.weight, std=0.04)
        self.inputs = Inputs(shape)
        self.layers = nn.ModuleList(EncoderLayer(shape) for _ in range(shape.layers))
        self.norm = nn.LayerNorm(shape.width)
        self.length = nn.Linear(shape.width, 1)
        self.vector_scale: float = shape.width**0.5
        """Brings a vector of norm 1 to the size of a token's state."""

    def forward(self, embedded: Tensor, present: Tensor) -> tuple[Tensor, Tensor]:
        states = self.inputs(embedded)
        bias = BLOCKED * ~present[:, None, None]
        for layer in self.layers:
            states = layer(states, bias)
        states = self.norm(states)
        # Layer normalisation all but fixes the norm, so [CLS] also says how long it should be.
        first = states[:, 0].float()
        logit = (first * self.length.weight).sum(-1, keepdim=True) + self.length.bias
        length = functional.softplus(1 + logit / 8, beta=5)
        return states, functional.normalize(first, dim=-1) * length


class PretrainedEncoder(nn.Module):
    """A BERT-like Hugging Face model, whose [CLS] output is the sentence vector as it stands."""

    vector_scale = 1.0

    def __init__(self, model: Any) -> None:
        super().__init__()
        model.pooler = None
        self.model = model

    @classmethod
    def from_config(cls, config: dict[str, Any]) -> "PretrainedEncoder":
        """The encoder without its weights, which a saved simplifier holds."""
        from transformers import AutoConfig, AutoModel

        return cls(AutoModel.from_config(AutoConfig.for_model(**config)))

    @property
    def config(self) -> dict[str, Any]:
        return dict(self.model.config.to_diff_dict())

    @property
    def embedding(self) -> nn.Embedding:
        embedding: nn.Embedding = self.model.get_input_embeddings()
        return embedding

    def forward(self, embedded: Tensor, present: Tensor) -> tuple[Tensor, Tensor]:
        states = self.model(inputs_embeds=embedded, attention_mask=present).last_hidden_state
        return states, states[:, 0].float()


Encoder = SmallEncoder | PretrainedEncoder


def load_pretrained(name: str) -> tuple[PretrainedEncoder, Vocabulary]:
    """The encoder and vocabulary of a Hugging Face model, given by name or folder."""
    from transformers import AutoModel, AutoTokenizer, logging

    logging.set_verbosity_error()
    logging.disable_progress_bar()
    remedy = "Give a BERT-like model with a fast tokenizer, by its Hugging Face name or folder."
    try:
        tokenizer = AutoTokenizer.from_pretrained(name)
        encoder = PretrainedEncoder(AutoModel.from_pretrained(name).float())
    except (OSError, ValueError, ImportError) as error:
        problem = f"cannot load this encoder ({str(error).strip().splitlines()[0]})"
        raise UserError(problem, name, remedy) from None
    marks = tokenizer.pad_token_id, tokenizer.cls_token_id, tokenizer.sep_token_id
    if not tokenizer.is_fast or None in marks:
        raise UserError("its tokenizer is not a fast one with [CLS] and [SEP]", name, remedy)
    backend = Tokenizer.from_str(tokenizer.backend_tokenizer.to_str())
    backend.no_padding()
    backend.no_truncation()
    return encoder, Vocabulary(backend, Marks(*marks), pretrained=True)
