name: CI

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

concurrency:
  group: ${{ github.workflow }}-${{ github.ref }}
  cancel-in-progress: true

jobs:
  check:
    name: ${{ matrix.name }}
    runs-on: ubuntu-24.04
    timeout-minutes: 90
    strategy:
      fail-fast: false
      matrix:
        include:
          - name: run
            command: .ci/run
          - name: install
            command: .ci/install-check
          - name: yarn
            command: cargo test --manifest-path examples/yarn/Cargo.toml
    steps:
      - uses: actions/checkout@v4
        with:
          # Cargo cannot fetch from a shallow clone.
          fetch-depth: 0
      - name: Install Rust
        run: |
          rustup toolchain install 1.95 --profile minimal --component clippy,rustfmt
          rustup default 1.95
      - uses: actions/cache@v4
        with:
          path: |
            ~/.cargo/registry
            ~/.cache/wayfarer-ci
            examples/yarn/target
          key: ${{ matrix.name }}-1.95-${{ hashFiles('Cargo.lock', 'examples/yarn/Cargo.lock') }}
      - run: ${{ matrix.command }}
