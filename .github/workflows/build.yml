name: Test and build

on: [push, pull_request]

permissions:
  contents: read

jobs:
  test:
    strategy:
      fail-fast: false
      matrix:
        os: [ubuntu-22.04, windows-latest, macos-latest]
    runs-on: ${{ matrix.os }}
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with:
          python-version-file: .python-version
      - if: runner.os == 'Linux'
        run: sudo python3 -c "import run; run.provide_libraries()"
      - run: python run.py test

  build:
    strategy:
      fail-fast: false
      matrix:
        os: [ubuntu-22.04, windows-latest, macos-latest]
        edition: [small, training]
    runs-on: ${{ matrix.os }}
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with:
          python-version-file: .python-version
      - if: runner.os == 'Linux'
        run: sudo python3 -c "import run; run.provide_libraries()"
      - if: runner.os == 'Windows'
        run: choco install innosetup --no-progress
      # With CUDA, the build would need more disk than a runner is sure to have.
      - if: runner.os == 'Linux' && matrix.edition == 'training'
        run: pip install torch torchvision --index-url https://download.pytorch.org/whl/cpu
      - run: pip install ".[installer${{ matrix.edition == 'training' && ',train' || '' }}]"
      - run: python build_installer.py ${{ matrix.edition == 'training' && '--with-training' || '' }}
      - uses: actions/upload-artifact@v4
        with:
          name: galmorph-${{ matrix.edition }}-${{ runner.os }}
          path: dist/galmorph-*
