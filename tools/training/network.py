"""Whisper's encoder, with a phoneme output for each of three voices and one for how the voices relate."""

from pathlib import Path

import torch
from huggingface_hub import hf_hub_download
from safetensors.torch import load_file
from torch import Tensor, nn
from torch.nn import functional

from audio.recognition.ctc import PHONES
from audio.recognition.encoder import SCENES, VOICES
from audio.recognition.harmonics import LAYERS as HARMONICS

BASE = "openai/whisper-base"
WIDTH, LAYERS, MELS = 512, 6, 80
FINE_LAYERS = 2  # the others run at half the frame rate, which trains a third faster
VOICE_WIDTH, PITCH_WIDTH, PITCH_BANDS = 192, 32, 9
DEVICE = "cuda" if torch.cuda.is_available() else "cpu"
# A processor without bfloat16 emulates it, more slowly than float32.
HAS_BFLOAT = DEVICE == "cuda" or "avx512_bf16" in Path("/proc/cpuinfo").read_text()
QUICK_TYPE = torch.bfloat16 if HAS_BFLOAT else torch.float32


def quick_arithmetic() -> torch.autocast:
    return torch.autocast(DEVICE, torch.bfloat16, enabled=HAS_BFLOAT, cache_enabled=False)


def on_device(values: object) -> Tensor:
    return torch.as_tensor(values).to(DEVICE, non_blocking=True)


def attend(query: Tensor, key: Tensor, value: Tensor, *, only_earlier: bool = False) -> Tensor:
    if query.is_cuda:
        mixed = functional.scaled_dot_product_attention(query, key, value, is_causal=only_earlier)
    else:  # torch's fused attention is several times slower on a processor
        fits = (query / 8) @ key.transpose(2, 3)
        mixed = (fits + torch.full_like(fits[0, 0], -torch.inf).triu(1) if only_earlier else fits).softmax(3) @ value
    return mixed.transpose(1, 2).flatten(2)


class Layer(nn.Module):
    def __init__(self, width: int) -> None:
        super().__init__()
        self.heads = width // 64
        self.self_attn_layer_norm, self.final_layer_norm = nn.LayerNorm(width), nn.LayerNorm(width)
        self.qkv, self.out_proj = nn.Linear(width, 3 * width), nn.Linear(width, width)
        self.fc1, self.fc2 = nn.Linear(width, 4 * width), nn.Linear(4 * width, width)

    def forward(self, x: Tensor) -> Tensor:
        projected = self.qkv(self.self_attn_layer_norm(x)).reshape(x.shape[0], -1, 3, self.heads, 64)
        query, key, value = projected.permute(2, 0, 3, 1, 4).unbind(0)
        mixed: Tensor = x + self.out_proj(attend(query, key, value))
        change: Tensor = self.fc2(functional.gelu(self.fc1(self.final_layer_norm(mixed))))
        return mixed + change


def _neighbours(x: Tensor, stride: int) -> Tensor:
    """Each frame beside the one before and after: a convolution as a matrix product, which quantises to int8."""
    padded = functional.pad(x, (0, 0, 1, 1))
    return torch.cat([padded[:, :-2:stride], padded[:, 1:-1:stride], padded[:, 2::stride]], dim=2)


class Encoder(nn.Module):
    pace: Tensor

    def __init__(self) -> None:
        super().__init__()
        self.conv1, self.conv2 = nn.Linear(3 * MELS, WIDTH), nn.Linear(3 * WIDTH, WIDTH)
        self.layers = nn.ModuleList(Layer(WIDTH) for _ in range(LAYERS))
        self.layer_norm = nn.LayerNorm(WIDTH)
        self.register_buffer("pace", torch.logspace(0, -4, WIDTH // 2), persistent=False)

    def forward(self, mel: Tensor, pitch: Tensor) -> Tensor:
        x = functional.gelu(self.conv2(_neighbours(functional.gelu(self.conv1(_neighbours(mel, 1))), 2)))
        angles = torch.arange(x.shape[1], device=x.device)[:, None] * self.pace
        x = x + torch.cat([angles.sin(), angles.cos()], dim=1)
        for depth, layer in enumerate(self.layers):
            x = layer((x[:, ::2] + x[:, 1::2]) / 2 + pitch if depth == FINE_LAYERS else x)
        heard: Tensor = self.layer_norm(x)
        return heard


def whispers_encoder() -> Encoder:
    stored, encoder = load_file(hf_hub_download(BASE, "model.safetensors")), Encoder()
    weights = {name.removeprefix("model.encoder.").replace("self_attn.", ""): stored[name] for name in stored}
    for conv in ("conv1", "conv2"):
        weights[f"{conv}.weight"] = weights[f"{conv}.weight"].transpose(1, 2).flatten(1)
    for depth in range(LAYERS):
        weights[f"layers.{depth}.k_proj.bias"] = torch.zeros(WIDTH)
        for kind in ("weight", "bias"):
            parts = [weights[f"layers.{depth}.{part}_proj.{kind}"] for part in "qkv"]
            weights[f"layers.{depth}.qkv.{kind}"] = torch.cat(parts)
    encoder.load_state_dict({name: weights[name] for name in encoder.state_dict()})
    return encoder


def move_towards(moved: nn.Module, goal: nn.Module, share: float) -> None:
    for weight, wanted in zip(moved.parameters(), goal.parameters(), strict=True):
        weight.data.lerp_(wanted.data, share)


class Pitches(nn.Module):
    """Follows the pitches of the voices. It treats all pitches alike, so it learns from few speakers."""

    def __init__(self) -> None:
        super().__init__()
        self.first = nn.Conv2d(HARMONICS, PITCH_WIDTH, 3, padding=1)
        self.second = nn.Conv2d(PITCH_WIDTH, PITCH_WIDTH, 3, stride=2, padding=1)
        self.third = nn.Conv2d(PITCH_WIDTH, PITCH_WIDTH, 3, padding=1)
        self.summary = nn.Sequential(nn.Linear((PITCH_BANDS + 2) * PITCH_WIDTH, VOICE_WIDTH), nn.GELU())
        for conv in (self.first, self.second, self.third):
            nn.init.kaiming_normal_(conv.weight)

    def forward(self, harmonics: Tensor) -> Tensor:
        x = self.second(self.first(harmonics.permute(0, 3, 1, 2)).relu()).relu()
        x = (x + self.third(x)).relu()
        x = functional.max_pool2d(x, (1, 4)).permute(0, 2, 3, 1)
        summary: Tensor = self.summary(torch.cat([x.flatten(2), x.amax(2), x.mean(2) * 3], dim=2) / 2)
        return summary


class Network(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.encoder = Encoder()
        self.pitches = Pitches()
        self.pitch_in, self.pitch_relate = nn.Linear(VOICE_WIDTH, WIDTH), nn.Linear(VOICE_WIDTH, 256)
        for gate in (self.pitch_in, self.pitch_relate):
            nn.init.zeros_(gate.weight), nn.init.zeros_(gate.bias)
        # How many are speaking in each frame. Only training asks, because it teaches far faster than one label a scene.
        self.count_by_pitch, self.count = nn.Linear(VOICE_WIDTH, 3), nn.Linear(256, 3)
        self.split = nn.Linear(WIDTH, VOICES * VOICE_WIDTH)
        self.voice_layers = nn.ModuleList(Layer(VOICE_WIDTH) for _ in range(2))
        self.voice_norm = nn.LayerNorm(VOICE_WIDTH)
        self.phones = nn.Linear(VOICE_WIDTH, len(PHONES))
        self.relate = nn.Linear(WIDTH + 4 * VOICE_WIDTH, 256)
        self.scene = nn.Sequential(nn.Linear(512, 256), nn.GELU(), nn.Linear(256, len(SCENES)))

    def forward(self, mel: Tensor, harmonics: Tensor) -> tuple[Tensor, Tensor, Tensor, Tensor]:
        """Log-probabilities of phones and of scenes; two guesses at the counts; the encoding, for the decoder."""
        pitch = self.pitches(harmonics)
        heard = self.encoder(mel, self.pitch_in(pitch) / 4)
        voices = self.split(heard).reshape(mel.shape[0], -1, VOICES, VOICE_WIDTH).float()
        # One sequence for all voices, so that each can leave to the others what they have taken.
        x = voices.reshape(mel.shape[0], -1, VOICE_WIDTH)
        for layer in self.voice_layers:
            x = layer(x)
        voices = self.voice_norm(x).reshape(mel.shape[0], -1, VOICES, VOICE_WIDTH)
        first, second, third = voices.unbind(2)
        evidence = [heard, first + second, (first - second).abs(), first * second, third]
        relation = functional.gelu(self.relate(torch.cat(evidence, dim=2)) + self.pitch_relate(pitch))
        scene = self.scene(torch.cat([relation.mean(1), relation.amax(1)], dim=1))
        counts = torch.stack([self.count_by_pitch(pitch), self.count(relation)]).float()
        streams = self.phones(voices).float().log_softmax(3).transpose(1, 2)
        return streams, scene.float().log_softmax(1), counts, heard
