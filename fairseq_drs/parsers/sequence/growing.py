"""Makes the weights of a deep Transformer decoder out of those of a shallow one.

A few layers learn the vocabulary as well as many do, and several times as fast. So a run with
little time can start shallow and add its other layers later (Gong et al. 2019).
"""

from torch import Tensor

_OUTPUTS = ("self_attn.out_proj.", "encoder_attn.out_proj.", "fc2.")
_LAST_NORM = "final_layer_norm."


def grow(weights: dict[str, Tensor], prefix: str, layers: int, norm_after: bool) -> None:
    """Repeat each layer under `prefix` until there are `layers`, without changing any output.

    A copy's blocks start with output weights of zero, so they add nothing to their input. A layer
    norm after a block must then do nothing either: its scale and shift move to the last copy.
    Weights whose number of layers does not divide `layers` are left for the loader to refuse.
    """
    names = [key.removeprefix(prefix).split(".", 1) for key in weights if key.startswith(prefix)]
    copies, rest = divmod(layers, len({number for number, _ in names}))
    if rest or copies == 1:
        return
    stored = [
        (int(number), name, weights.pop(f"{prefix}{number}.{name}")) for number, name in names
    ]
    for number, name, weight in stored:
        for copy in range(copies):
            value = weight.clone()
            if copy and name.startswith(_OUTPUTS):
                value.zero_()
            keeper = copies - 1 if name.startswith(_LAST_NORM) else 0
            if norm_after and "layer_norm." in name and copy != keeper:
                value.fill_(name.endswith("weight"))
            weights[f"{prefix}{number * copies + copy}.{name}"] = value
