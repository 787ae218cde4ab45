# Installs Arena as a student does, and runs a student's commands on each system.
name: Students' computers

on:
  push:
    branches: [main]
  pull_request:
  workflow_dispatch:

permissions:
  contents: read

jobs:
  commands:
    strategy:
      fail-fast: false
      matrix:
        system: [ubuntu-latest, macos-latest, windows-latest]
        python: ["3.11", "3.14"]
    runs-on: ${{ matrix.system }}
    timeout-minutes: 30
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-python@v6
        with:
          python-version: ${{ matrix.python }}
      - run: python -m pip install -c requirements.lock -e . pytest pytest-xdist nbclient ipykernel
      - run: pytest -v -m soak tests/test_laptop.py tests/test_notebook.py
