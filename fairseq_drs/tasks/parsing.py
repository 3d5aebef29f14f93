"""The task ``drs_parsing``."""

import copy
import logging
from argparse import ArgumentParser, Namespace
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Optional

import numpy as np
import torch
from fairseq import checkpoint_utils
from fairseq.data import Dictionary, FairseqDataset, LanguagePairDataset
from fairseq.dataclass import FairseqDataclass
from fairseq.tasks import FairseqTask, register_task
from fairseq.utils import apply_to_sample
from omegaconf import II, MISSING
from torch import Tensor

from fairseq_drs.base.errors import DrsError
from fairseq_drs.base.outputs import check_output
from fairseq_drs.corpus.value import Drs
from fairseq_drs.data.folder import SOURCE, TARGET, DataFolder
from fairseq_drs.data.locations import portable, resolved
from fairseq_drs.fairseq_patches.commands import read_interactive_input_cleanly
from fairseq_drs.fairseq_patches.hydra_flags import as_flags
from fairseq_drs.fairseq_patches.parsing_flags import settle_flags
from fairseq_drs.parsers.devices import has_fast_bf16
from fairseq_drs.parsers.encoders.sources import collate
from fairseq_drs.parsers.pointer.stored import LEARNED
from fairseq_drs.parsers.sequence.dictionaries import DrsDictionary
from fairseq_drs.parsers.sequence.hypotheses import Hypotheses, HypothesisReader
from fairseq_drs.parsers.sequence.inputs import SymbolInputs
from fairseq_drs.parsers.sequence.target import TargetCodec
from fairseq_drs.tasks import checkpoints, evaluation, flags
from fairseq_drs.tasks.dataset import DrsDataset, WholeDataset
from fairseq_drs.tasks.generator import PointerGenerator, is_pointer_ensemble, refuse_search_flags
from fairseq_drs.tasks.outputs import GeneratedSplit, InteractiveOutput
from fairseq_drs.tasks.scorer import DrsScorer
from fairseq_drs.text.sentences import Sentence, tokenize

_FAIRSEQ_MAX_LENGTH = (0, 200)

logger = logging.getLogger(__name__)


def _flag(default: Any, explanation: str) -> Any:
    return field(default=default, metadata={"help": explanation})


@dataclass
class DrsParsingConfig(FairseqDataclass):
    # fairseq reads these annotations, and knows neither strings nor `str | None`.
    data: str = _flag(MISSING, "the binarised folder")
    train_parts: Optional[str] = _flag(None, "train on only these parts, such as gold")
    repeat_parts: Optional[str] = _flag(None, "how often an epoch has each part, as in gold=3")
    lang: Optional[str] = _flag(None, "the language of raw text, if the data has several")
    eval_beam: int = _flag(1, "beam size with which validation decodes")
    drs_output: Optional[str] = _flag(None, "write the parses to this file, in input order")
    vector_cache: Optional[str] = _flag(None, "folder for a frozen encoder's vectors")
    no_vector_cache: bool = _flag(False, "run a frozen encoder on every batch")
    autocast_bf16: bool = _flag(False, "compute in bfloat16 where that is safe, on a CPU or a GPU")
    share_batch: bool = _flag(False, "the batch size is that of all workers together")
    in_order: bool = _flag(False, "train on the documents unshuffled, in the order of the parts")
    shuffle: bool = _flag(False, "shuffle after all, where a recipe says --in-order")
    amp: bool = II("common.amp")
    bf16: bool = II("common.bf16")
    cpu: bool = II("common.cpu")
    train_subset: str = II("dataset.train_subset")


@register_task("drs_parsing", dataclass=DrsParsingConfig)
class DrsParsingTask(FairseqTask):
    """Text to DRSs, on a folder from ``fairseq-drs prepare`` and ``fairseq-preprocess``."""

    def __init__(self, cfg: DrsParsingConfig, **unused: Any) -> None:
        super().__init__(cfg)
        if cfg.eval_beam < 1:
            raise DrsError("--eval-beam must be at least 1.")
        self.folder = DataFolder.open(Path(cfg.data))
        self._language = cfg.lang or self.folder.languages[0]
        if self._language not in self.folder.languages:
            raise DrsError(f"--lang {cfg.lang}: the data is in {', '.join(self.folder.languages)}.")
        cache = Path(resolved(cfg.vector_cache or "{data}/vectors", self.folder.path))
        check_output(cfg.drs_output, self.folder.files(), "--drs-output")
        self.inputs = SymbolInputs(self.folder, None if cfg.no_vector_cache else cache, cfg.cpu)
        self.reader = HypothesisReader(self.target_dictionary, TargetCodec.of(self.folder))
        self._bf16 = cfg.autocast_bf16 and has_fast_bf16(self.inputs.device)
        if cfg.autocast_bf16 and not self._bf16:
            logger.warning("--autocast-bf16 is ignored: this device has no fast bfloat16.")
        self._max_target_length = 1 << 30
        self._max_positions: tuple[int, int] | None = None
        self._with_added = False
        self._gold: dict[str, list[Drs]] = {}
        self._generated: GeneratedSplit | None = None

    @classmethod
    def add_args(cls, parser: ArgumentParser) -> None:
        super().add_args(parser)
        settle_flags(parser, flags.components_of, flags.settle)

    @classmethod
    def load_dictionary(cls, filename: str) -> Dictionary:
        return DrsDictionary.read(Path(filename))

    @classmethod
    def build_dictionary(
        cls,
        filenames: Iterable[str],
        workers: int = 1,
        threshold: int = -1,
        nwords: int = -1,
        padding_factor: int = 8,
    ) -> Dictionary:
        paths = map(Path, sorted(filenames))
        return DrsDictionary.build(paths, workers, threshold, nwords, padding_factor)

    @property
    def source_dictionary(self) -> DrsDictionary:
        return self.inputs.dictionary(SOURCE)

    @property
    def target_dictionary(self) -> DrsDictionary:
        return self.inputs.dictionary(TARGET)

    # Models and checkpoints

    def build_model(self, cfg: Namespace, from_checkpoint: bool = False) -> Any:
        cfg = as_flags(cfg)
        if not str(getattr(cfg, "_name", "")).startswith("drs_"):
            raise DrsError("the task drs_parsing needs an --arch whose name starts with drs_.")
        cfg.from_checkpoint = from_checkpoint
        if path := vars(cfg).pop("continued_from", None):
            state = checkpoint_utils.load_checkpoint_to_cpu(path)
            self.load_state_dict(state["task_state"])
            stored = vars(state["cfg"].model)
            kept = (*LEARNED, "bridge_lemmas")
            vars(cfg).update({name: stored[name] for name in kept if name in stored})
        model = super().build_model(cfg, from_checkpoint)
        if from_checkpoint and self.cfg.bf16:  # fairseq casts a model only to train it.
            model.bfloat16()
        self._max_positions = model.max_positions()
        self._with_added = hasattr(model, "setup")
        self._max_target_length = min(self._max_target_length, model.max_decoder_positions())
        return model

    def state_dict(self) -> dict[str, Any]:
        return checkpoints.describe(self.inputs)

    def load_state_dict(self, state_dict: dict[str, Any]) -> None:
        checkpoints.verify(state_dict, self.inputs)

    def portable_settings(self, settings: Any) -> Any:
        if cache := settings["task"]["vector_cache"]:
            settings["task"]["vector_cache"] = portable(cache, self.folder.path)
        return checkpoints.without_absolute_paths(settings)

    # Data

    def load_dataset(self, split: str, *unused: Any, task_cfg: Any = None, **more: Any) -> None:
        # Only fairseq-generate and fairseq-validate pass on a checkpoint's settings.
        training = task_cfg is None and split == self.cfg.train_subset
        parts = self.cfg.train_parts.split(",") if training and self.cfg.train_parts else ()
        dataset = self.datasets[split] = DrsDataset(
            self.folder,
            split,
            (self.source_dictionary, self.target_dictionary),
            self.inputs.sources,
            self._max_target_length,
            parts,
            with_added=self._with_added and training,
        )
        if training:
            dataset.repeat(self.cfg.repeat_parts)
        dataset.for_training = training
        dataset.in_order = training and self.cfg.in_order and not self.cfg.shuffle
        logger.info(f"{split}: {len(dataset.documents):,} documents of the split {dataset.split}")
        if task_cfg is not None:
            self._generated = GeneratedSplit(self.folder, dataset.split, self.cfg.drs_output)
            DrsScorer.generated = self._generated

    def get_batch_iterator(self, dataset: FairseqDataset, *args: Any, **kwargs: Any) -> Any:
        if kwargs.get("num_shards", 1) > 1 and self._generated and self.cfg.drs_output:
            raise DrsError("--drs-output needs the whole split, so it cannot be used with shards.")
        # With any other multiple, the forks drop the last batch.
        kwargs["required_batch_size_multiple"] = 1
        dataset.seed = kwargs.get("seed", 1)
        batches = super().get_batch_iterator(dataset, *args, **kwargs)
        batches.disable_shuffling = getattr(dataset, "in_order", False)
        return batches

    def filter_indices_by_size(
        self, indices: np.ndarray, dataset: FairseqDataset, *unused: Any, **more: Any
    ) -> Any:
        """Only training skips long documents. Elsewhere that would shift the later outputs.

        fairseq would also skip those over --max-tokens, and so more of them as workers share it.
        """
        if not getattr(dataset, "for_training", False):
            return indices
        kept = super().filter_indices_by_size(indices, dataset, self._max_positions, True)
        if not len(kept):
            raise DrsError("every training document is over the limits on positions.")
        return kept

    # Training and validation

    def train_step(self, sample: Any, model: Any, criterion: Any, *args: Any, **kwargs: Any) -> Any:
        if self._bf16:
            criterion = torch.autocast(sample["target"].device.type, torch.bfloat16)(criterion)
        return super().train_step(sample, model, criterion, *args, **kwargs)

    def valid_step(self, sample: Any, model: Any, criterion: Any) -> Any:
        loss, sample_size, log = super().valid_step(sample, model, criterion)
        split = sample["split"]
        if split not in self._gold:
            self._gold[split] = self.folder.gold(split)
        generator = self.build_generator([model], Namespace(beam=self.cfg.eval_beam))
        hypotheses = super().inference_step(generator, [model], sample)
        parses = self._parses(sample, hypotheses)
        tally = evaluation.Tally.of(parses, self._gold[split], self.reader.codec.release)
        return loss, sample_size, {**log, **tally.as_log()}

    def reduce_metrics(self, logging_outputs: Sequence[dict[str, Any]], criterion: Any) -> None:
        super().reduce_metrics(logging_outputs, criterion)
        evaluation.log_metrics(logging_outputs)

    # Generation

    def build_generator(self, models: Sequence[Any], args: Any, **kwargs: Any) -> Any:
        if is_pointer_ensemble(models):
            refuse_search_flags(args)
            return PointerGenerator(self.target_dictionary, self.reader.codec.release)
        limit = (getattr(args, "max_len_a", 0), getattr(args, "max_len_b", 200))
        if limit == _FAIRSEQ_MAX_LENGTH:  # Too short for long DRSs: leave it to the model.
            args = copy.deepcopy(args)
            args.max_len_b = self._max_target_length
        return super().build_generator(models, args, **kwargs)

    def inference_step(
        self, generator: Any, models: Sequence[Any], sample: Any, *args: Any, **kwargs: Any
    ) -> Hypotheses:
        device = sample["net_input"]["src_tokens"].device.type
        dtype = torch.bfloat16 if self._bf16 else torch.float16
        with torch.autocast(device, dtype, self._bf16 or (self.cfg.amp and device == "cuda")):
            return self._infer(generator, models, sample, *args, **kwargs)

    def _infer(
        self, generator: Any, models: Sequence[Any], sample: Any, *args: Any, **kwargs: Any
    ) -> Hypotheses:
        if "split" not in sample:
            packed = sample["net_input"]["src_tokens"]
            texts = map(self.source_dictionary.unpack_text, packed)
            sentences = [tokenize(text, self._language) for text in texts]
            return self.search(generator, models, sentences, packed.device, *args, **kwargs)
        hypotheses: Hypotheses = super().inference_step(generator, models, sample, *args, **kwargs)
        if self._generated is not None:
            self._generated.add(self._parses(sample, hypotheses))
        return hypotheses

    def _parses(self, sample: Any, hypotheses: Hypotheses) -> dict[int, Drs]:
        split = sample["split"]
        sentences = next(d.sentences for d in self.datasets.values() if d.split == split)
        indices = sample["id"].tolist()
        self.reader.discard_unread(hypotheses, [sentences[index] for index in indices])
        return dict(zip(indices, map(self.reader.best, hypotheses), strict=True))

    # fairseq-interactive

    def build_bpe(self, args: Any) -> InteractiveOutput | None:
        """Return the object that prints clauses, since fairseq prints through its BPE."""
        if self.datasets:
            return None
        if self.cfg.drs_output:
            raise DrsError(
                "--drs-output is for fairseq-generate. fairseq-interactive prints clauses."
            )
        for source in self.inputs.sources.values():
            source.require_raw_text()
        read_interactive_input_cleanly()
        return InteractiveOutput(self.reader.codec)

    def get_interactive_tokens_and_lengths(
        self, lines: Sequence[str], encode_fn: Callable[[str], str]
    ) -> tuple[list[Tensor], list[int]]:
        tokens = [self.source_dictionary.pack_text(line) for line in lines]
        return tokens, [len(packed) for packed in tokens]

    def build_dataset_for_inference(
        self, src_tokens: list[Tensor], src_lengths: list[int], **kwargs: Any
    ) -> FairseqDataset:
        dictionary = self.source_dictionary
        return WholeDataset(LanguagePairDataset(src_tokens, src_lengths, dictionary, **kwargs))

    def search(
        self,
        generator: Any,
        models: Sequence[Any],
        sentences: Sequence[Sentence],
        device: torch.device,
        *args: Any,
        **kwargs: Any,
    ) -> Hypotheses:
        """The hypotheses for raw text."""
        sources = collate(self.inputs.sources, sentences)
        sources = apply_to_sample(lambda tensor: tensor.to(device), sources)
        # The search reads nothing from these tokens but their number, for --max-len-a.
        lengths = torch.tensor([len(s.readable.words) + 1 for s in sentences], device=device)
        tokens = lengths.new_zeros(len(sentences), int(lengths.max()))
        net_input = {"src_tokens": tokens, "src_lengths": lengths, "sources": sources}
        batch = {"net_input": net_input, "sentences": sentences}
        hypotheses: Hypotheses = super().inference_step(generator, models, batch, *args, **kwargs)
        self.reader.discard_unread(hypotheses, sentences)
        return hypotheses


def open_task(data: Path, cpu: bool = True) -> DrsParsingTask:
    """The parsing task for a data folder, outside fairseq's commands."""
    config = DrsParsingConfig(data=str(data), no_vector_cache=True, cpu=cpu, train_subset="train")
    config.amp = config.bf16 = False
    return DrsParsingTask(config)
