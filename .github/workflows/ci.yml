# Only .ci/run and the installer's scripts have been run, on Linux and under Wine.
name: CI
on: [push, pull_request]
permissions:
  contents: read
jobs:
  test:
    strategy:
      fail-fast: false
      matrix:
        os: [ubuntu-latest, windows-latest, macos-latest]
        python: ["3.11", "3.13", "3.14"]
    runs-on: ${{ matrix.os }}
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with:
          python-version: ${{ matrix.python }}
      - if: runner.os == 'Linux'
        run: bash .ci/run
        env:
          NIRAPP_NO_WINE: "1"
      - if: runner.os != 'Linux'
        run: python scripts/run.py test
  installer:
    runs-on: windows-latest
    defaults:
      run:
        shell: bash
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with:
          python-version: "3.11"
      - run: choco install nsis --yes --no-progress
      - run: echo 'C:\Program Files (x86)\NSIS' >> "$GITHUB_PATH"
      - run: python -m pip install -c constraints.txt -e ".[bundle]"
      - run: python scripts/freeze.py --installer
      - run: dist/nirapp/nirapp.exe selftest
      - uses: actions/upload-artifact@v4
        with:
          name: nirapp-setup
          path: dist/nirapp-setup.exe
