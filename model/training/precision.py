"""Which floating-point type training multiplies its matrices in."""

import torch


def has_fast_bfloat16(device: torch.device) -> bool:
    """With hardware for it, bfloat16 at least halves a step's time. Without, it is far slower than float32."""
    if device.type == "cuda":
        return torch.cuda.is_bf16_supported(including_emulation=False)
    return bool(torch.cpu.get_capabilities().get("avx512_bf16"))
