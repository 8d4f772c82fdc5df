"""It imports each of its many codecs by name. These are the ones that deep TIFFs use."""

hiddenimports = [
    f"imagecodecs._{name}"
    for name in ("shared", "shared_cython", "imcd", "deflate", "zlib", "zstd", "lzma")
]
