"""`galmorph classify` on a folder, against ConvNeXt-Nano on decoded batches; and its memory."""

import sys
from pathlib import Path

import timm
import torch
from common import many_images, median_seconds, run_watched, scratch

if __name__ == "__main__":
    network = timm.create_model("convnext_nano").eval().to(memory_format=torch.channels_last)
    batch = torch.rand(16, 3, 224, 224).to(memory_format=torch.channels_last)

    @torch.inference_mode()
    def peer_rate():
        return len(batch) / median_seconds(lambda: network(batch), 7)

    with scratch() as home:
        for count in map(int, sys.argv[1:] or ["1000", "3000", "10170"]):
            folder = many_images(Path(home, str(count)), count)
            before = peer_rate()  # and again after, since a shared computer's speed drifts
            seconds, largest, _ = run_watched("classify", folder, "-o", Path(home, "out.csv"))
            rate, peer = count / seconds, (before + peer_rate()) / 2
            print(
                f"{count:,} files: {seconds:.1f} s, {rate:.0f} per second, "
                f"{rate / peer:.1f}× ConvNeXt-Nano's {peer:.1f}; largest process {largest:.0f} MB"
            )
