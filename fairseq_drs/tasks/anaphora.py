"""The task ``drs_anaphora``, which trains a head for the encoder of a finished pointer."""

from argparse import ArgumentParser, Namespace
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from itertools import islice
from pathlib import Path
from typing import Any, Optional

import torch
from fairseq import checkpoint_utils
from fairseq.dataclass import FairseqDataclass
from fairseq.tasks import FairseqTask, register_task
from omegaconf import II, MISSING

from fairseq_drs.base.errors import DrsError
from fairseq_drs.data.coreference import Coreferent
from fairseq_drs.data.folder import DataFolder
from fairseq_drs.data.locations import resolved
from fairseq_drs.fairseq_patches.checkpoints import CHECKPOINT_FILE
from fairseq_drs.fairseq_patches.parsing_flags import settle_flags
from fairseq_drs.parsers.anaphora.checkpoints import encoder_record, verify_checkpoint
from fairseq_drs.parsers.anaphora.dataset import AnaphoraDataset
from fairseq_drs.parsers.anaphora.examples import MarkedDocument, from_line
from fairseq_drs.parsers.anaphora.stored import HEAD_VERSION
from fairseq_drs.parsers.encoders.sources import ContextualVectors
from fairseq_drs.parsers.model_folders.description import POINTER, naming_damage, open_whole
from fairseq_drs.parsers.model_versions import CHECKPOINT_VERSIONS
from fairseq_drs.parsers.pointer.loading import encoder_of, load_pointer
from fairseq_drs.parsers.presets import ANAPHORA
from fairseq_drs.tasks.checkpoints import without_absolute_paths
from fairseq_drs.tasks.flags import starting_checkpoint
from fairseq_drs.text.segments import segments_of
from fairseq_drs.text.sentences import BY_SENTENCE, tokenize

_HELD_OUT = 20  # One document in so many is for validation.
_COMPONENTS = ("optimizer", "lr_scheduler", "criterion")


@dataclass
class DrsAnaphoraConfig(FairseqDataclass):
    data: str = field(default=MISSING, metadata={"help": "a folder prepared with --coreference"})
    encoder_of: str = field(default="en", metadata={"help": "a shipped model, or a model folder"})
    vector_cache: Optional[str] = field(default=None, metadata={"help": "folder for its vectors"})
    cpu: bool = II("common.cpu")


@register_task("drs_anaphora", dataclass=DrsAnaphoraConfig)
class DrsAnaphoraTask(FairseqTask):
    """Antecedents, from the documents of ``fairseq-drs prepare --coreference``."""

    source_dictionary = target_dictionary = None

    def __init__(self, cfg: DrsAnaphoraConfig, **unused: Any) -> None:
        super().__init__(cfg)
        self._lines = DataFolder.open(Path(cfg.data)).coreference()
        folder, about = open_whole(cfg.encoder_of)
        if about.kind != POINTER or about.release == "2.2.0":
            raise DrsError(f"--encoder-of {cfg.encoder_of}: is no pointer for PMB 3.0.0 or later.")
        with naming_damage(folder):
            self.encoder = encoder_of(folder, about)
        self._folder, self._about = folder, replace(about, anaphora=None)
        cache = Path(resolved(cfg.vector_cache or "{data}/vectors", Path(cfg.data)))
        self._device = torch.device("cuda" if torch.cuda.is_available() and not cfg.cpu else "cpu")
        self._vectors = ContextualVectors(self.encoder, cache, self._device)

    @classmethod
    def add_args(cls, parser: ArgumentParser) -> None:
        super().add_args(parser)
        settle_flags(
            parser, lambda given: {k: ANAPHORA[k] for k in _COMPONENTS if k not in given}, _settle
        )

    def load_dataset(self, split: str, *unused: Any, **more: Any) -> None:
        if split not in ("train", "valid"):
            raise DrsError(f"the task drs_anaphora has the splits train and valid, and no {split}.")
        if split in self.datasets:
            return
        held_out = self._lines[::_HELD_OUT]
        others = [line for number, line in enumerate(self._lines) if number % _HELD_OUT]
        sources = map(from_line, others if split == "train" and others else held_out)
        known = [each for each in sources if each.language in self._about.languages]
        self.datasets[split] = AnaphoraDataset(self._parsed(known))
        if not len(self.datasets[split]):
            raise DrsError(f"{self.cfg.data}: no word of its split {split} can have an antecedent.")

    def _parsed(self, sources: Sequence[Coreferent]) -> Iterator[MarkedDocument]:
        """The head learns from the pointer's own parses, with their errors."""
        with naming_damage(self._folder):
            parser = load_pointer(self._folder, self._about, self._device, torch.float32)
        longest = parser.setup.thresholds.longest_segment
        documents = [tokenize(each.text, each.language, BY_SENTENCE).readable for each in sources]
        segments = [list(segments_of(each, longest)) for each in documents]
        lines = [" ".join(segment.words) for of_document in segments for segment in of_document]
        rows = map(self._vectors.reader(lines), range(len(lines)))
        for source, document, of_document in zip(sources, documents, segments, strict=True):
            if vectors := [each.float().cpu().numpy() for each in islice(rows, len(of_document))]:
                graph = parser.unresolved(document, of_document, vectors)
                yield MarkedDocument(source, graph, of_document, vectors)

    def get_batch_iterator(self, *args: Any, **kwargs: Any) -> Any:
        kwargs["required_batch_size_multiple"] = 1  # With any other, the forks drop a batch.
        return super().get_batch_iterator(*args, **kwargs)

    def state_dict(self) -> dict[str, Any]:
        return {**CHECKPOINT_VERSIONS, "encoder": encoder_record(self.encoder)}

    def load_state_dict(self, state_dict: dict[str, Any]) -> None:
        verify_checkpoint(
            state_dict, self.encoder, state_dict.get(CHECKPOINT_FILE, "the checkpoint")
        )

    def portable_settings(self, settings: Any) -> Any:
        return without_absolute_paths(settings)


def _settle(args: Namespace, given: set[str]) -> None:
    if getattr(args, "arch", None) != "drs_anaphora":
        raise DrsError("the task drs_anaphora is for fairseq-train, with --arch drs_anaphora.")
    if "cpu" in given and "distributed_world_size" not in given:
        args.distributed_world_size = 1  # fairseq counts the GPUs even so.
    vars(args).update({name: value for name, value in ANAPHORA.items() if name not in given})
    if "total_num_update" not in given:  # Without it, the rate decays until --max-update.
        vars(args).pop("total_num_update", None)
    path, _ = starting_checkpoint(args)
    if path and Path(path).is_file():
        stored = checkpoint_utils.load_checkpoint_to_cpu(path)["cfg"].model
        if getattr(stored, "head_version", 1) != HEAD_VERSION:
            raise DrsError(
                f"{path}: is no head of version {HEAD_VERSION}, so it cannot be trained further. "
                "Export it as it is, or name another --save-dir."
            )
    args.batch_size_valid = args.batch_size_valid or args.batch_size
