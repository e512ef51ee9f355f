name: tests

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

jobs:
  tests:
    runs-on: ubuntu-24.04
    timeout-minutes: 40
    strategy:
      fail-fast: false
      matrix:
        include:
          - {name: embedded, command: .ci/run}
          - {name: containers, command: make test-containers}
    name: ${{ matrix.name }}
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with:
          python-version: "3.11"
      - uses: actions/cache@v4
        with:
          path: ~/.cache/doxa
          key: doxa-${{ hashFiles('pyproject.toml', 'src/doxa/local/jars.txt', 'src/doxa/language/**') }}
      - run: ${{ matrix.command }}

  image:
    runs-on: ubuntu-24.04
    timeout-minutes: 40
    steps:
      - uses: actions/checkout@v4
      - run: docker build --file deploy/Dockerfile .
