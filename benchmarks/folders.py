"""`galmorph classify` on a folder, against ConvNeXt-Nano on decoded batches; and its memory."""

import sys
from pathlib import Path

import timm
import torch
from common import many_images, median_seconds, run_watched, scratch

if __name__ == "__main__":
    network = timm.create_model("convnext_nano").eval().to(memory_format=torch.channels_last)
    batch = torch.rand(16, 3, 224, 224).to(memory_format=torch.channels_last)
    with torch.inference_mode():
        peer = len(batch) / median_seconds(lambda: network(batch), 7)
    print(f"ConvNeXt-Nano: {peer:.1f} images per second")
    with scratch() as home:
        for count in map(int, sys.argv[1:] or ["1", "1000", "10170"]):
            folder = many_images(Path(home, str(count)), count)
            seconds, largest, _ = run_watched("classify", folder, "-o", Path(home, "out.csv"))
            rate = count / seconds
            print(
                f"{count:,} files: {seconds:.1f} s, {rate:.0f} per second, "
                f"{rate / peer:.1f}×; largest process {largest:.0f} MB"
            )
