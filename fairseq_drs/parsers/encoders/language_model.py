"""A pretrained Hugging Face encoder, which gives vectors for the words of a sentence."""

import hashlib
import re
import shutil
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

import torch
from torch import Tensor, nn
from torch.nn.utils import parametrize
from torch.nn.utils.rnn import pad_sequence

from fairseq_drs.base.errors import DrsError
from fairseq_drs.parsers.encoders import bundle
from fairseq_drs.parsers.encoders.batching import equal_lengths, like_lengths
from fairseq_drs.parsers.encoders.hub import loading
from fairseq_drs.parsers.encoders.pieces import (
    MAX_WINDOW,
    MEAN,
    SHAPED,
    SHAPES,
    Pieces,
    Splitter,
    shapes_of,
)

FROZEN_DTYPE = torch.float16
MIX = "mix"
_PIECES_AT_ONCE = 2048
_UNPADDED = 0.85  # The least share of a training pass that is more than padding.
_WEIGHTS = "model.safetensors"
_MODEL_FILES = (".json", ".txt", ".model", ".safetensors", ".bin")


@dataclass(frozen=True)
class LanguageModel:
    """Each part loads when first needed, so training on cached vectors loads no weights.

    `layers` is ``last``, a number, or a range whose mean is taken, such as ``5-11`` (``middle``,
    of 12 layers); 0 is the embeddings. Several, with commas, are joined. ``mix`` joins every layer
    above the embeddings, for a model to weigh. `pieces` is ``all``, or gives a vector for each word
    and one for the end: ``first``, or the ``mean`` of its pieces in normally spaced text.
    ``shaped`` adds a few numbers for a word's capitals to that mean.
    """

    name: str
    revision: str | None = None
    layers: str = "last"
    pieces: str = "first"

    @cached_property
    def _config_file(self) -> Path:
        from transformers.utils import cached_file

        with loading(self.name):
            if self.name.startswith(("/", ".")) and not Path(self.name).is_dir():
                raise FileNotFoundError("no such folder.")
            found = cached_file(self.name, "config.json", revision=self.revision)
            if found is None:
                raise FileNotFoundError("it has no config.json.")
        return Path(found)

    @property
    def _is_downloaded(self) -> bool:
        files = {path.name for path in self._config_file.parent.iterdir()}
        return Path(self.name).is_dir() or {bundle.TOKENIZER, _WEIGHTS} <= files

    @property
    def _origin(self) -> dict[str, Any]:
        """Once the files are here, the hub is not asked again.

        The commit is named because, given a branch, transformers may ask a service to convert it.
        """
        here = self._is_downloaded
        return {
            "pretrained_model_name_or_path": self._config_file.parent if here else self.name,
            "revision": None if here else self.identity,
            "trust_remote_code": False,
        }

    @cached_property
    def identity(self) -> str:
        """The hub's commit, or a digest of a folder's files."""
        if not Path(self.name).is_dir():
            return self._config_file.parent.name
        digest = hashlib.sha256()
        for path in sorted(Path(self.name).iterdir()):
            if path.suffix in _MODEL_FILES:
                with path.open("rb") as file:
                    while block := file.read(1 << 20):
                        digest.update(block)
        return digest.hexdigest()[:40]

    @cached_property
    def _config(self) -> Any:
        from transformers import AutoConfig

        folder = self._config_file.parent
        with loading(self.name):
            return AutoConfig.from_pretrained(folder, trust_remote_code=False)

    @property
    def dimensions(self) -> int:
        shapes = SHAPES * (self.pieces == SHAPED)
        return int(self._config.hidden_size) * len(self.layer_groups) + shapes

    @cached_property
    def layer_groups(self) -> list[range]:
        if self.layers == MIX:
            return [range(n, n + 1) for n in range(1, self._config.num_hidden_layers + 1)]
        return [self._layer_numbers(group) for group in self.layers.split(",")]

    def _layer_numbers(self, group: str) -> range:
        top = self._config.num_hidden_layers
        named = {"last": str(top), "middle": f"{top * 5 // 12}-{max(top - 1, 1)}"}
        given = re.fullmatch(r"(\d+)(?:-(\d+))?", named.get(group, group))
        if not given or not int(given[1]) <= int(given[2] or given[1]) <= top:
            raise DrsError(
                f"{self.name} has no layers {self.layers!r}. Give mix, last, middle, or a number "
                f"or a range within 0-{top}."
            )
        return range(int(given[1]), int(given[2] or given[1]) + 1)

    @cached_property
    def _tokenizer(self) -> Any:
        from transformers import AutoTokenizer

        with loading(self.name):
            tokenizer = AutoTokenizer.from_pretrained(
                **self._origin, add_prefix_space=True, split_special_tokens=True
            )
            if not hasattr(tokenizer, "backend_tokenizer"):
                raise DrsError(
                    f"{self.name}: has no tokenizer of the `tokenizers` library, which is needed "
                    "to find each word's pieces. For characters, add the source char or charcnn."
                )
            if len(tokenizer) <= len(tokenizer.all_special_tokens):
                raise FileNotFoundError("it has no tokenizer files.")
        return tokenizer

    def load_network(self) -> nn.Module:
        from transformers import AutoModel
        from transformers.utils import cached_file

        _ = self._tokenizer  # So that one load fetches, and checks, all of the encoder's files.
        if not self._is_downloaded:
            with loading(self.name, downloads=True):
                optional = {"_raise_exceptions_for_missing_entries": False}
                cached_file(self.name, _WEIGHTS, revision=self.identity, **optional)
        top = max(group[-1] for group in self.layer_groups)
        # Loading draws random numbers, which must not make a run depend on the cache.
        with loading(self.name), torch.random.fork_rng(devices=[]):
            if bundled := bundle.is_bundle(Path(self.name)):
                network = AutoModel.from_config(self._config, dtype=torch.float32).eval()
            else:
                network = AutoModel.from_pretrained(**self._origin, dtype=torch.float32)
        if self._config.is_encoder_decoder:
            network = network.get_encoder()
        if hasattr(network, "pooler"):
            network.pooler = None
        if isinstance(
            stack := getattr(getattr(network, "encoder", None), "layer", 0), nn.ModuleList
        ):
            del stack[max(top, 1) :]
        if bundled:
            weights = bundle.as_floats(bundle.read(Path(self.name)))
            if not weights.keys() >= (wanted := network.state_dict().keys()):
                raise DrsError(f"{self.name}: has no weights for the layers {self.layers}.")
            with loading(self.name):
                network.load_state_dict({name: torch.tensor(weights[name]) for name in wanted})
        loaded: nn.Module = network
        return loaded

    def freeze_unused(self, network: nn.Module) -> None:
        """Freeze the weights that get no gradient, since torch's DDP would stop at them."""
        weights = [weight for weight in network.parameters() if weight.requires_grad]
        with torch.enable_grad(), torch.random.fork_rng(devices=[]):
            total = self.vectors(network, [["a", "b"]])[0].sum()
            gradients = torch.autograd.grad(total, weights, allow_unused=True)
        for weight, gradient in zip(weights, gradients, strict=True):
            weight.requires_grad_(gradient is not None)

    @cached_property
    def _frozen_network(self) -> nn.Module:
        return self.load_network().eval().requires_grad_(False)

    @cached_property
    def _splitter(self) -> Splitter:
        return Splitter(self._tokenizer.backend_tokenizer, self.pieces, self.positions)

    @property
    def positions(self) -> int:
        return int(getattr(self._config, "max_position_embeddings", MAX_WINDOW))

    @property
    def padding(self) -> int:
        return int(self._tokenizer.pad_token_id or 0)

    def split(self, words: Sequence[str]) -> Pieces:
        return self._splitter.split(words)

    def vectors(self, network: nn.Module, sentences: Sequence[Sequence[str]]) -> list[Tensor]:
        """For each sentence, (positions, dimensions)."""
        split, done = [self.split(words) for words in sentences], dict[int, Tensor]()
        lengths = [len(pieces.words) for pieces in split]
        with parametrize.cached():  # A tuned weight is a sum, which all groups can share.
            for group in like_lengths(lengths, lambda _: len(lengths), _UNPADDED):
                inputs = [sentences[n] for n in group], [split[n] for n in group]
                done.update(zip(group, self._vectors(network, *inputs), strict=True))
        return [done[index] for index in range(len(sentences))]

    def states(self, network: nn.Module, ids: Tensor, mask: Tensor) -> Tensor:
        """(windows, pieces) -> (windows, pieces, dimensions of all the layer groups)."""
        layers = network(
            input_ids=ids, attention_mask=mask, output_hidden_states=True
        ).hidden_states
        sums: list[Any] = [
            sum(layers[n].float() for n in each) / len(each) for each in self.layer_groups
        ]
        return torch.cat(sums, 2)

    def _vectors(
        self, network: nn.Module, sentences: Sequence[Sequence[str]], split: Sequence[Pieces]
    ) -> list[Tensor]:
        device = next(network.parameters()).device
        windows = [torch.tensor(window) for pieces in split for window in pieces.windows]
        ids = pad_sequence(windows, batch_first=True, padding_value=self.padding).to(device)
        mask = pad_sequence([torch.ones_like(w) for w in windows], batch_first=True).to(device)
        states = self.states(network, ids, mask)
        vectors = list(states[mask.bool()].split([len(pieces.words) for pieces in split]))
        if self.pieces != "all":
            pool = _mean_pieces if self.pieces in (MEAN, SHAPED) else _first_pieces
            vectors = [
                pool(v, each.words, each.end) for v, each in zip(vectors, split, strict=True)
            ]
        if self.pieces == SHAPED:
            shapes = (torch.from_numpy(shapes_of(words)).to(device) for words in sentences)
            vectors = [torch.cat(both, 1) for both in zip(vectors, shapes, strict=True)]
        return vectors

    def batched_vectors(
        self, network: nn.Module, sentences: Sequence[Sequence[str]]
    ) -> list[Tensor]:
        """`vectors` in batches without padding, without gradients, rounded as the cache is."""
        split = [self.split(words) for words in sentences]
        lengths = [len(pieces.words) for pieces in split]
        done: dict[int, Tensor] = {}
        with torch.no_grad(), torch.autocast(next(network.parameters()).device.type, enabled=False):
            for batch in equal_lengths(lengths, lambda length: _PIECES_AT_ONCE // length):
                vectors = self._vectors(
                    network, [sentences[n] for n in batch], [split[n] for n in batch]
                )
                done.update(zip(batch, (rows.to(FROZEN_DTYPE) for rows in vectors), strict=True))
        return [done[index] for index in range(len(sentences))]

    def frozen_vectors(
        self, sentences: Sequence[Sequence[str]], device: torch.device
    ) -> list[Tensor]:
        return self.batched_vectors(self._frozen_network.to(device), sentences)

    def bundle_to(self, folder: Path, state: Mapping[str, Tensor], precision: str) -> None:
        """Write this encoder, with these weights, as a folder of our own."""
        self._config.save_pretrained(folder)
        self._tokenizer.save_pretrained(folder)
        self._tokenizer.backend_tokenizer.save(str(folder / bundle.TOKENIZER), pretty=False)
        weights = {name: value.float().numpy() for name, value in state.items()}
        bundle.write(folder, weights, precision)

    def copy_to(self, folder: Path) -> None:
        """Copy the files of an encoder that is a folder."""
        folder.mkdir()
        for path in Path(self.name).iterdir():
            if path.suffix in _MODEL_FILES:
                shutil.copyfile(path, folder / path.name)


def _first_pieces(rows: Tensor, owners: list[int], words: int) -> Tensor:
    """The last piece stands for the end of the sentence, and for a word that has no piece."""
    firsts = [len(owners) - 1] * (words + 1)
    for place in reversed(range(len(owners))):
        if owners[place] < words:
            firsts[owners[place]] = place
    return rows[firsts]


def _mean_pieces(rows: Tensor, owners: list[int], words: int) -> Tensor:
    """The special pieces stand for the end of the sentence. A word with no piece is zero."""
    index = torch.tensor(owners, device=rows.device)
    sums = rows.new_zeros(words + 1, rows.size(1)).index_add(0, index, rows)
    return sums / index.bincount(minlength=words + 1).clamp(min=1).unsqueeze(1)
