"""Note which sequences of a batch have ended, as a decoder does after each token."""

import torch
import torch_xla.core.xla_model as xm

END = 0


def have_ended(tokens):
    ended = torch.full((len(tokens),), False, dtype=torch.bool, device=tokens.device)
    for step in range(tokens.shape[1]):
        ended = ended | (tokens[:, step] == END)
    return ended


tokens = torch.tensor([[5, END, 7], [5, 6, 7], [END, 6, 7]])
got = have_ended(tokens.to(xm.xla_device())).cpu()

assert got.dtype == torch.bool, f"the stop mask came back as {got.dtype}"
assert got.tolist() == [True, False, True], f"the stop mask is {got.tolist()}"
