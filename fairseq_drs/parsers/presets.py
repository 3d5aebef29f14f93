"""The named architectures: the papers' sizes and settings, and a ``_small`` twin of each.

They are plain data, so that recipes can read them without importing fairseq.
"""

from typing import Any

Settings = dict[str, Any]

_COMMON: Settings = {
    "lm_revision": None,
    "lm_layers": "last",
    "tune_lm": False,
    "elmo": None,
    "glove": None,
    "fasttext": None,
    "target_glove": None,
    "output_glove": None,
    "word_embed_dim": 300,
    "char_embed_dim": 400,
    "tag_embed_dim": 200,
    "charcnn_embed_dim": 75,
    "charcnn_filters": 100,
    "charcnn_widths": (1, 2, 3),
    "embed_max_norm": 0.0,
    "source_dropout": 0.0,
    "optimizer": "adam",
    "criterion": "label_smoothed_cross_entropy",
    "lr_scheduler": "fixed",
    "warmup_updates": 0,
    "num_workers": 0,
    "max_update": 0,
}
_PAPER_2020: Settings = {
    **_COMMON,
    "sources": "lm",
    "lm": "google-bert/bert-base-uncased",
    "lm_layers": "mix",
    "lm_pieces": "first",
    "target_embed_dim": 300,
    "embed_max_norm": 3.0,
    "clip_norm": 0.9,
}
_LSTM: Settings = {
    **_PAPER_2020,
    "encoder_hidden_size": 300,
    "encoder_input_size": 0,
    "scheduled_sampling": 0.2,
    "dropout": 0.0,
    "label_smoothing": 0.0,
    "max_source_positions": 125,
    "max_target_positions": 1160,
    "batch_size": 48,
    "lr": [0.001],
}
_TRANSFORMER_2020: Settings = {
    **_PAPER_2020,
    "layer_style": "prenorm",
    "model_dim": 300,
    "ffn_dim": 900,
    "attention_heads": 6,
    "encoder_layers": 6,
    "decoder_layers": 6,
    "dropout": 0.2,
    "source_dropout": 0.1,
    "activation_dropout": 0.1,
    "attention_dropout": 0.1,
    "label_smoothing": 0.1,
    "max_source_positions": 50,
    "max_target_positions": 560,
    "batch_size": 32,
    "lr": [0.0002],
}
_TRANSFORMER_2023: Settings = {
    **_COMMON,
    "sources": "lm",
    "lm": "google-bert/bert-base-cased",
    "lm_pieces": "all",
    "layer_style": "bert",
    "model_dim": 768,
    "ffn_dim": 3072,
    "attention_heads": 12,
    "encoder_layers": 0,
    "decoder_layers": 12,
    "dropout": 0.1,
    "activation_dropout": 0.0,
    "attention_dropout": 0.1,
    "label_smoothing": 0.0,
    "max_source_positions": 512,
    "max_target_positions": 512,
    "batch_size": 16,
    "lr": [0.0001],
    "clip_norm": 1.0,
}
_8X512: Settings = {"model_dim": 512, "attention_heads": 8, "decoder_layers": 8}
_UNTRAINED: Settings = {**_TRANSFORMER_2023, "sources": "piece", "source_dropout": 0.1}
_POINTER: Settings = {
    "sources": "lm",
    "lm": "FacebookAI/roberta-base",
    "lm_revision": None,
    "lm_layers": "1-4,5-8",
    "lm_pieces": "mean",
    "tune_lm": False,
    "model_dim": 192,
    "ffn_dim": 384,
    "attention_heads": 6,
    "encoder_layers": 2,
    "decoder_layers": 3,
    "pointer_dim": 112,
    "bridge_lemmas": 30_000,
    "dropout": 0.15,
    "source_dropout": 0.25,
    "max_source_positions": 160,
    "partial_weight": 0.5,
    "criterion": "drs_pointer",
    "optimizer": "adam",
    "adam_betas": "(0.9, 0.98)",
    "weight_decay": 0.05,
    "lr": [0.002],
    "lr_scheduler": "polynomial_decay",
    "warmup_updates": 200,
    "max_update": 6000,
    "clip_norm": 1.0,
    "batch_size": 32,
    "num_workers": 0,
}

# The head for anaphora, which has a task of its own.
ANAPHORA: Settings = {
    "model_dim": 256,
    "pair_dim": 64,
    "dropout": 0.3,
    "source_dropout": 0.4,
    "pronoun_threshold": 0.45,
    "noun_threshold": 0.55,
    "criterion": "drs_anaphora",
    "optimizer": "adam",
    "weight_decay": 0.1,
    "lr": [0.002],
    "lr_scheduler": "polynomial_decay",
    "warmup_updates": 100,
    "max_update": 700,
    "clip_norm": 1.0,
    "batch_size": 32,
    "num_workers": 0,
}

# The shipped models' encoders, at their commits: training then works offline with `parse`'s copy.
PINNED_ENCODERS = {
    "FacebookAI/roberta-base": "e2da8e2f811d1448a5b465c236feacd80ffbac7b",
    "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2": (
        "e8f8c211226b894fcb81acc59f3b34ba3efd5f42"
    ),
}

_SMALL: Settings = {
    "lm_layers": "middle",
    "word_embed_dim": 128,
    "char_embed_dim": 64,
    "tag_embed_dim": 32,
    "charcnn_embed_dim": 32,
    "charcnn_filters": 32,
    "embed_max_norm": 0.0,
    "source_dropout": 0.2,
    "label_smoothing": 0.1,
    "max_target_positions": 512,
    "lr_scheduler": "inverse_sqrt",
    "warmup_updates": 400,
    "clip_norm": 1.0,
}
_SMALL_LSTM: Settings = {
    **_SMALL,
    "encoder_hidden_size": 128,
    "decoder_cells": 2,
    "encoder_input_size": 128,  # At this learning rate, BERT's raw vectors saturate the LSTM.
    "target_embed_dim": 64,
    "dropout": 0.2,
    "batch_size": 24,
    "lr": [0.004],
}
_SMALL_TRANSFORMER: Settings = {
    **_SMALL,
    "layer_style": "prenorm",
    "model_dim": 192,
    "target_embed_dim": 192,
    "ffn_dim": 512,
    "attention_heads": 4,
    "decoder_layers": 3,
    "dropout": 0.1,
    "activation_dropout": 0.0,
    "attention_dropout": 0.0,
    "batch_size": 16,
    "lr": [0.002],
}

_LSTMS: dict[str, Settings] = {
    "drs_lstm_word": {**_LSTM, "sources": "word"},
    "drs_lstm_char": {**_LSTM, "sources": "char", "encoder_hidden_size": 500},
    "drs_lstm_bert": _LSTM,
    "drs_lstm_bert_char_1enc": {**_LSTM, "sources": "lm+charcnn", "encoder_hidden_size": 600},
    "drs_lstm_bert_char_2enc": {**_LSTM, "sources": "lm,char", "encoder_hidden_size": 400},
    "drs_lstm_bert_char_sem_2enc": {**_LSTM, "sources": "lm+sem,char", "encoder_hidden_size": 400},
}
_TRANSFORMERS: dict[str, Settings] = {
    "drs_transformer": _TRANSFORMER_2023,
    "drs_transformer_8x512": {**_TRANSFORMER_2023, **_8X512},
    "drs_transformer_nopt_6x768": {
        **_UNTRAINED,
        "word_embed_dim": 768,
        "encoder_layers": 6,
        "decoder_layers": 6,
    },
    "drs_transformer_nopt_8x512": {
        **_UNTRAINED,
        **_8X512,
        "word_embed_dim": 512,
        "encoder_layers": 8,
    },
    "drs_transformer_2020": _TRANSFORMER_2020,
}


def _with_twins(presets: dict[str, Settings], small: Settings) -> dict[str, Settings]:
    twins = {f"{name}_small": {**settings, **small} for name, settings in presets.items()}
    for twin in twins.values():
        if twin.get("encoder_layers"):
            twin["encoder_layers"] = 2
    return presets | twins


PRESETS = (
    {"drs_pointer": _POINTER}
    | _with_twins(_LSTMS, _SMALL_LSTM)
    | _with_twins(_TRANSFORMERS, _SMALL_TRANSFORMER)
)
