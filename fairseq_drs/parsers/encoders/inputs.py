"""The sources that the models of one run have asked a data folder for."""

from argparse import Namespace
from pathlib import Path

import torch

from fairseq_drs.base.errors import DrsError
from fairseq_drs.data.folder import DataFolder
from fairseq_drs.data.locations import is_portable, portable, resolved
from fairseq_drs.parsers.encoders.embedders import Embedder, FrozenEmbedder, LayerMix, TunedEmbedder
from fairseq_drs.parsers.encoders.language_model import MIX, LanguageModel
from fairseq_drs.parsers.encoders.sources import ContextualVectors, Source
from fairseq_drs.parsers.encoders.tuning import Tuning, set_dropout
from fairseq_drs.parsers.presets import PINNED_ENCODERS


class Inputs:
    """The models of an ensemble share each source that they have in common.

    The methods that take a model's `args` record there what rebuilding the model needs.
    """

    def __init__(self, folder: DataFolder, vector_cache: Path | None, cpu: bool) -> None:
        self.folder = folder
        self.sources: dict[str, Source] = {}
        self.device = torch.device("cuda" if torch.cuda.is_available() and not cpu else "cpu")
        self._vector_cache = vector_cache

    def path_in(self, args: Namespace, flag: str) -> str:
        """The path in a flag. The flag is rewritten to be relative to the data folder."""
        if (path := getattr(args, flag)) is None:
            raise DrsError(f"the source {flag} needs --{flag} to say where its vectors are.")
        setattr(args, flag, portable(path, self.folder.path))
        return resolved(path, self.folder.path)

    def language_model(self, args: Namespace) -> Embedder:
        """Add ``--lm`` as a source, and return what reads it."""
        name = resolved(args.lm, self.folder.path)
        if Path(name).is_dir():
            name = self.path_in(args, "lm")
        wanted = LanguageModel(name, revision_of(args), args.lm_layers, args.lm_pieces)
        tuning = Tuning.of(vars(args))
        args.tune_lm = bool(args.tune_lm or any(tuning))
        key = f"{wanted}, frozen={not args.tune_lm}"
        # Outside English, a pointer finds translations by the untuned vectors.
        cache = None if args.tune_lm and self.folder.languages == ["en"] else self._vector_cache
        vectors = ContextualVectors(wanted, cache, self.device, args.tune_lm)
        source = self.sources.setdefault(key, vectors)
        assert isinstance(source, ContextualVectors)
        model = source.model
        require_encoder(vars(args).setdefault("lm_identity", model.identity), model)
        embedder: Embedder
        if args.tune_lm:
            network = model.load_network()
            if (dropout := getattr(args, "lm_dropout", None)) is not None:
                set_dropout(network, dropout)
                if self.device.type == "cpu":  # Without dropout torch picks a slower kernel.
                    network.set_attn_implementation("eager")  # type: ignore[operator]
            if any(tuning):
                tuning.prepare(network, model)
            elif vars(args).setdefault("freezes_unused", True):
                model.freeze_unused(network)
            embedder = TunedEmbedder(key, model.dimensions, network, model.vectors)
        else:
            embedder = FrozenEmbedder(key, model.dimensions, model.frozen_vectors)
        if model.layers != MIX:
            return embedder
        layers = len(model.layer_groups)
        return LayerMix(key, model.dimensions // layers, layers, embedder)


def revision_of(args: Namespace) -> str | None:
    """The commit that a model was trained on, unless the user has named another encoder since."""
    named = {"lm", "lm_revision"}.intersection(getattr(args, "overridden", ()))
    if hasattr(args, "lm_identity") and not named and not is_portable(args.lm):
        return str(args.lm_identity)
    revision: str | None = args.lm_revision
    return revision or PINNED_ENCODERS.get(args.lm)


def require_encoder(identity: str, model: LanguageModel) -> None:
    """Raise a `DrsError` unless the encoder has this commit or digest."""
    if identity not in (model.identity, Path(model.name).name):
        raise DrsError(
            f"{model.name} is not the encoder that this model was trained with: it is "
            f"{model.identity}, and not {identity}. For one from the hub, leave out --lm and any "
            "override, and that commit is fetched. For a folder, restore its files, or name their "
            "new place with --model-overrides \"{'lm': 'FOLDER'}\"."
        )
